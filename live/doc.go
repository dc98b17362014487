// Package live is the model of a Set, with the facts that the script reads and the steps that it runs.
//
// A long read is spread over many of Live's callbacks, so it is not atomic: a
// [Set] can show an edit on one track and not yet on the next. Anything that a
// write depends on is therefore checked again, as a guard, inside that write.
package live
