package link

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// busyAfter is the silence after which a Live that is not gone is called busy.
	busyAfter = 3 * time.Second
	// firstRepeat and slowestRepeat bound the wait before a read is asked again.
	firstRepeat   = 120 * time.Millisecond
	slowestRepeat = 500 * time.Millisecond
	// leastChance is how long even a busy Live gets to answer, in case it was the daemon that slept.
	leastChance = 300 * time.Millisecond
	// windowsAhead is how many windows of a long reply are on their way at once.
	windowsAhead = 2
)

var (
	// ErrGone is the answer once the script of an epoch has unloaded, or its Live has exited.
	ErrGone = fault.New(fault.LiveOffline, "Live has quit, or has closed that Set").WithNext("get_live_state")
	errBusy = fault.New(fault.LiveBusy, "Live is running but has not answered for 3 s; it may be loading or showing a dialog").
		WithNext("get_live_state")
)

// Conn speaks to the script of one epoch.
type Conn struct {
	Instance
	home   string
	socket *net.UDPConn
	prefix string
	count  atomic.Uint64
	onNote func(Notice)
	gone   chan struct{}
	// midiRevision is that of the last MIDI set-up sent.
	midiRevision atomic.Uint64
	clock        atomic.Pointer[scriptClock]

	mu      sync.Mutex
	port    int
	heard   time.Time
	noted   int
	waiting map[string]chan frame
}

// Notice is something that the script said unasked. It may be lost, but it comes at most once and never out of order.
type Notice struct {
	Epoch live.Epoch
	Kind  string
	Body  json.RawMessage
}

func dial(home string, instance Instance, onNote func(Notice)) (*Conn, error) {
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("open a socket to Live: %w", err)
	}
	_ = socket.SetReadBuffer(4 << 20) // a smaller buffer only costs repeats
	c := &Conn{
		Instance: instance, home: home, socket: socket, prefix: rand.Text()[:10], onNote: onNote, gone: make(chan struct{}),
		port: instance.Port, heard: time.Now(), waiting: map[string]chan frame{},
	}
	go c.listen()
	return c, nil
}

func (c *Conn) close() {
	close(c.gone)
	_ = c.socket.Close() // nothing is buffered
}

// Gone is closed once the script has unloaded, its Live has exited, or the link has been closed.
func (c *Conn) Gone() <-chan struct{} { return c.gone }

// Busy reports whether Live has been silent for three seconds.
func (c *Conn) Busy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(c.heard) >= busyAfter
}

func (c *Conn) listen() {
	buffer := make([]byte, 65536)
	for {
		n, _, err := c.socket.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		f, ok := parseFrame(buffer[:n], c.Secret)
		if err != nil || !ok {
			continue
		}
		c.mu.Lock()
		c.heard = time.Now()
		waiter := c.waiting[f.id]
		fresh := f.note && f.serial > c.noted
		if fresh {
			c.noted = f.serial
		}
		c.mu.Unlock()
		if fresh {
			c.onNote(Notice{c.Epoch, f.kind, json.RawMessage(f.contents)})
		}
		select {
		case waiter <- f:
		default: // nobody waits, or the part will be pulled again
		}
	}
}

// send hands packets to the system. One that it refuses is a lost packet, which every caller allows for.
func (c *Conn) send(packets ...[]byte) {
	c.mu.Lock()
	to := netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(c.port)) // checked when announced
	c.mu.Unlock()
	for _, packet := range packets {
		_, _ = c.socket.WriteToUDPAddrPort(packet, to)
	}
}
