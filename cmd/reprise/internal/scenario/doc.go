// Package scenario holds the end-to-end tests: the built program as a real
// daemon process, the real Remote Script in a simulated Live, and real OSC
// between them. A test asserts on the Set itself, never on the daemon's word
// alone, and ends by checking that nothing ran twice.
package scenario
