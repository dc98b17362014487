// Package simtest starts a simulated Live for a test, and lends the test a producer's hand.
//
// The hand is a second Remote Script, so a test never has to take the daemon's
// word for what is in the Set. The Python that it runs has these names:
//
//	song, Live     Live's API
//	track(name)    the first track with that name, and index(name) its position
//	ui             what a person can do and the API cannot; see livesim/producer.py
//	net            faults on the scripts' UDP sockets; see Hand/network.py
//
// Live ends when the process that started it does. While Live is stalled, so is the hand.
package simtest

import (
	"testing"
	"time"
)

// Live is a simulated Live whose methods fail the test. Its Process has the same ones with errors.
type Live struct {
	*Process
	t testing.TB
}

// Start runs a simulated Live until the test ends, and logs what Live logged if the test fails.
func Start(t testing.TB, options Options) *Live {
	t.Helper()
	process, err := Launch(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if log := process.Log(); t.Failed() && log != "" {
			t.Logf("Live's log:\n%s", log)
		}
		if err := process.Close(); err != nil {
			t.Error(err)
		}
	})
	return &Live{process, t}
}

func (l *Live) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// See returns the value of a Python expression as JSON decodes it, so numbers are float64.
func (l *Live) See(expression string) any {
	l.t.Helper()
	var value any
	l.SeeInto(expression, &value)
	return value
}

// SeeInto decodes the value of a Python expression into v.
func (l *Live) SeeInto(expression string, v any) {
	l.t.Helper()
	l.must(l.Process.SeeInto(expression, v))
}

// Until waits for a Python expression to be true.
func (l *Live) Until(expression string) {
	l.t.Helper()
	// Each look waits for a tick, which paces the loop.
	for deadline := time.Now().Add(patience); l.See("bool("+expression+")") != true; {
		if time.Now().After(deadline) {
			l.t.Fatalf("in Live, %s never came true", expression)
		}
	}
}

// ByHand runs Python statements as one action of the producer.
func (l *Live) ByHand(statements string) {
	l.t.Helper()
	l.must(l.Process.ByHand(statements))
}

// Command sends a line such as "save FILE", "reload" or "stall 4", and waits for "ok".
func (l *Live) Command(line string) {
	l.t.Helper()
	l.must(l.Process.Command(line))
}
