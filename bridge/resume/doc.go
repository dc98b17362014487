// Package resume holds the rules for picking up interrupted work: what differs from a
// stored observation and who changed it, what a checkpoint keeps, and the verdict.
//
// It is pure: readings and records go in, and a report comes out. It never reads or
// writes Live and stores no verdict, so the same evidence always gives the same answer.
//
// Tracks pair by id, or by a unique tag in a Set that is proved the same; never by name
// or position. A change is called Reprise's own only when the journal proves that the
// value now is the one that it wrote, so a producer who sets that very value by hand
// cannot be told from it. Plug-ins' inner state, automation and clip envelopes cannot be
// read, and are reported as not observed.
package resume
