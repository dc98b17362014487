// Package link is the OSC link to the Remote Script.
//
// A [Link] watches the home for scripts that announce themselves, and keeps a
// [Conn] to each. A Conn belongs to one epoch: one run of the script, on one
// Set. Reads are repeated until they are answered, and change nothing in Live.
// A write is sent exactly once, through the [Sender] that only the guard holds.
package link
