package simtest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reprise-live/reprise/live/sim"
)

//go:embed Hand/*.py
var hand embed.FS

// patience bounds every wait. It is long because machines that run tests are loaded.
const patience = 60 * time.Second

// ErrGone reports that the simulated Live has ended.
var ErrGone = errors.New("the simulator has ended")

// Options say what a simulated Live starts with. See [sim.Options].
type Options struct {
	// Home is Reprise's home folder. Empty means a new one.
	Home     string
	Set      string
	Quirks   []string
	Scripts  []string
	Record   string
	Recovery string
	// Temp is the folder in which an unsaved Set records. Empty means one that Close removes.
	Temp string
}

// A Process is a simulated Live whose methods return errors. It is safe for concurrent use.
type Process struct {
	home, dir string
	cmd       *exec.Cmd
	done      chan struct{}
	log       lockedBuffer

	commands sync.Mutex
	stdin    io.Writer
	answers  chan string

	requests sync.Mutex
	conn     net.Conn
	replies  *bufio.Reader
}

// Launch starts a simulated Live and waits until its scripts are loaded. The caller must Close it.
func Launch(options Options) (*Process, error) {
	dir, err := os.MkdirTemp("", "simtest")
	if err != nil {
		return nil, fmt.Errorf("launch simulator: %w", err)
	}
	p := &Process{dir: dir, done: make(chan struct{}), answers: make(chan string, 16)}
	if err := p.start(options); err != nil {
		err = errors.Join(err, p.Close())
		return nil, fmt.Errorf("launch simulator: %w\n%s", err, p.Log())
	}
	return p, nil
}

func (p *Process) start(options Options) error {
	cmd, err := p.command(options)
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	defer listener.Close()
	secret := rand.Text()
	cmd.Env = append(cmd.Env, fmt.Sprintf("REPRISE_HAND=%d %s", listener.Addr().(*net.TCPAddr).Port, secret))
	if p.stdin, err = cmd.StdinPipe(); err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd = cmd
	go p.watch(stdout)
	if err := p.await("ready"); err != nil {
		return err
	}
	return p.meetHand(listener, secret)
}

func (p *Process) command(options Options) (*exec.Cmd, error) {
	p.home = cmp.Or(options.Home, filepath.Join(p.dir, "home"))
	if err := os.CopyFS(p.dir, hand); err != nil {
		return nil, err
	}
	// Tests share one unpacked simulator, so that Python compiles it once.
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = p.dir
	}
	cmd, err := sim.Command(context.Background(), sim.Options{
		Home: p.home, Set: options.Set, Quirks: options.Quirks, Record: options.Record, Recovery: options.Recovery,
		Scripts: append(slices.Clone(options.Scripts), filepath.Join(p.dir, "Hand")),
		Cache:   filepath.Join(cache, "reprise-simtest"),
	})
	if err != nil {
		return nil, err
	}
	cmd.Env, cmd.Stderr = append(os.Environ(), "TMPDIR="+cmp.Or(options.Temp, p.dir)), &p.log
	return cmd, nil
}

func (p *Process) watch(stdout io.Reader) {
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		p.answers <- lines.Text()
	}
	if err := p.cmd.Wait(); err != nil {
		fmt.Fprintln(&p.log, "Live ended:", err)
	}
	close(p.answers)
	close(p.done)
}

func (p *Process) await(word string) error {
	timeout := time.After(patience)
	for {
		select {
		case line, running := <-p.answers:
			switch {
			case !running:
				return ErrGone
			case line == word:
				return nil
			case strings.HasPrefix(line, "error: "):
				return errors.New(line)
			}
		case <-timeout:
			return fmt.Errorf("the simulator did not say %q", word)
		}
	}
}

// Command sends a line such as "save FILE", "reload" or "stall 4", and waits for "ok".
func (p *Process) Command(line string) error {
	p.commands.Lock()
	defer p.commands.Unlock()
	if _, err := io.WriteString(p.stdin, line+"\n"); err != nil {
		return fmt.Errorf("%w: %w", ErrGone, err)
	}
	return p.await("ok")
}

// Home returns the home folder in which the Remote Script announces itself.
func (p *Process) Home() string { return p.home }

// Pid returns Live's process id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Done is closed once Live has ended and its process is gone.
func (p *Process) Done() <-chan struct{} { return p.done }

// Log returns what would be in Log.txt: scripts' messages and exceptions, and why Live crashed.
func (p *Process) Log() string { return p.log.String() }

// Kill ends Live at once, as a crash does, and waits until it is gone. Its recordings stay.
func (p *Process) Kill() {
	if p.cmd != nil {
		_ = p.cmd.Process.Kill() // it fails only when Live has ended already
		<-p.done
	}
}

// Close kills Live and removes its temporary files.
func (p *Process) Close() error {
	p.Kill()
	if p.conn != nil {
		p.conn.Close()
	}
	if os.RemoveAll(p.dir) == nil {
		return nil
	}
	time.Sleep(time.Second) // locked takes are put back just after Live ends
	return os.RemoveAll(p.dir)
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(text []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(text)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
