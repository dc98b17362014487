// Package live is the model of a Set and the OSC link to the Remote Script.
//
// A [Link] watches the home for scripts that announce themselves, and keeps a
// [Conn] to each. A Conn belongs to one epoch: one run of the script, on one
// Set. Reads are repeated until they are answered, and change nothing in Live.
// A write is sent exactly once, through the [Sender] that only the guard holds.
//
// A long read is spread over many of Live's callbacks, so it is not atomic: a
// [Set] can show an edit on one track and not yet on the next. Anything that a
// write depends on is therefore checked again, as a guard, inside that write.
package live
