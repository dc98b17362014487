// Package diff says how two readings of a Set, or of a track, differ.
//
// It compares values, so either reading may come from Live or from a saved file. A digest is only
// ever a short cut to "the same". What one of the readings cannot show is listed as [Unseen], or
// left out where a whole kind of reading lacks it, and is never a [Change].
//
// The result is codes and values. Callers filter it, and [Word] makes the sentence last. The package
// does not know who made a change, nor which track is which: it is given a [Pairing].
package diff
