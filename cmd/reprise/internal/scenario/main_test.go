package scenario

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
)

// binary is the program under test, built with its crash points. REPRISE_TEST_PROGRAM names one that is built already.
var binary string

// The race detector makes SQLite, and so the daemon, many times slower. CI asks for it on a few scenarios.
var raceDaemon = flag.Bool("race-daemon", false, "build the daemon with the race detector")

func TestMain(m *testing.M) {
	flag.Parse()
	// Scenarios mostly wait for ticks, so more of them fit than there are processors.
	if parallel := flag.Lookup("test.parallel"); parallel.Value.String() == parallel.DefValue {
		_ = parallel.Value.Set(strconv.Itoa(min(3*runtime.GOMAXPROCS(0), 16)))
	}
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (int, error) {
	defer func() { closeChromium() }()
	if binary = os.Getenv("REPRISE_TEST_PROGRAM"); binary != "" {
		return m.Run(), nil
	}
	dir, err := os.MkdirTemp("", "scenario")
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "reprise")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	args := []string{"build", "-tags", "crashpoints", "-buildvcs=false", "-o", binary}
	if *raceDaemon {
		args = append(args, "-race")
	}
	if out, err := exec.Command("go", append(args, "github.com/reprise-live/reprise/cmd/reprise")...).CombinedOutput(); err != nil {
		return 1, fmt.Errorf("build: %w\n%s", err, out)
	}
	return m.Run(), nil
}
