package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

// TestMain makes the test binary act as the program when it is given a
// command, as it is by a client that starts the daemon.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		main()
	}
	os.Exit(m.Run())
}

type commandResult struct {
	code           int
	stdout, stderr string
}

// command runs a command line in this process.
func command(t *testing.T, stdin string, args ...string) commandResult {
	var stdout, stderr bytes.Buffer
	code := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return commandResult{code, stdout.String(), stderr.String()}
}
