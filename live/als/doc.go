// Package als reads the saved Sets of Live 10 and later, packed or plain, into the model that readings of Live use.
//
// A file adds what Live shows to no script: lasting numbers for tracks and devices, automation, clip
// envelopes, sidechain sources and a digest of each plug-in's state. Whatever the model has no field
// for is kept as [live.Stored], so that an element from a newer Live is still compared. What changes
// from save to save without an edit is left out.
//
// A file is read whole or not at all, and is never written. The format is undocumented: what this
// package knows of it comes from saved files, and was not checked in a running Live.
package als
