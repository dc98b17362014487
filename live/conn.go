package live

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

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
	errGone = fault.New(fault.LiveOffline, "Live has quit, or has closed that Set").WithNext("get_live_state")
	errBusy = fault.New(fault.LiveBusy, "Live is running but has not answered for 3 s; it may be loading or showing a dialog").
		WithNext("get_live_state")
)

// Conn speaks to the script of one epoch.
type Conn struct {
	Instance
	socket *net.UDPConn
	prefix string
	count  atomic.Uint64
	onNote func(Notice)
	gone   chan struct{}
	// midiRevision is that of the last MIDI set-up sent.
	midiRevision atomic.Uint64

	mu      sync.Mutex
	port    int
	heard   time.Time
	noted   int
	waiting map[string]chan frame
}

// Notice is something that the script said unasked. It may be lost, but it comes at most once and never out of order.
type Notice struct {
	Epoch Epoch
	Kind  string
	Body  json.RawMessage
}

func dial(instance Instance, onNote func(Notice)) (*Conn, error) {
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("open a socket to Live: %w", err)
	}
	_ = socket.SetReadBuffer(4 << 20) // a smaller buffer only costs repeats
	c := &Conn{
		Instance: instance, socket: socket, prefix: rand.Text()[:10], onNote: onNote, gone: make(chan struct{}),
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

// exchange is one request and its reply.
type exchange struct {
	conn    *Conn
	id      string
	packets [][]byte
	frames  chan frame
	reply   assembly
}

func (c *Conn) prepare(kind string, body any) (*exchange, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(body); err != nil {
		return nil, fmt.Errorf("encode %s: %w", kind, err)
	}
	id := c.prefix + strconv.FormatUint(c.count.Add(1), 36)
	packets, err := askPackets(c.Secret, id, kind, text.String())
	if err != nil {
		return nil, err
	}
	x := &exchange{conn: c, id: id, packets: packets, frames: make(chan frame, 2*window*windowsAhead)}
	c.mu.Lock()
	c.waiting[id] = x.frames
	c.mu.Unlock()
	return x, nil
}

func (x *exchange) close() {
	x.conn.mu.Lock()
	delete(x.conn.waiting, x.id)
	x.conn.mu.Unlock()
}

func (x *exchange) pull(first int) {
	if packet, err := pullPacket(x.conn.Secret, x.id, first, window); err == nil {
		x.conn.send(packet)
	}
}

// await gathers the reply. It returns false once nothing has come for the given time.
func (x *exchange) await(ctx context.Context, silence time.Duration) (string, bool, error) {
	timer := time.NewTimer(silence)
	defer timer.Stop()
	for {
		select {
		case f := <-x.frames:
			if text, whole := x.reply.add(f); whole {
				return text, true, nil
			}
			for r := &x.reply; r.asked < len(r.parts) && r.asked-r.have < window*windowsAhead; r.asked += window {
				x.pull(r.asked)
			}
			timer.Reset(silence)
		case <-timer.C:
			return "", false, nil
		case <-x.conn.gone:
			return "", false, errGone
		case <-ctx.Done():
			return "", false, context.Cause(ctx)
		}
	}
}

type patience struct{}

// Patient returns a context in which reads wait for a busy Live, as those of a running operation must.
func Patient(ctx context.Context) context.Context { return context.WithValue(ctx, patience{}, true) }

// Impatient undoes Patient.
func Impatient(ctx context.Context) context.Context { return context.WithValue(ctx, patience{}, false) }

// Ask makes a request that may be repeated freely, and repeats it until Live answers, is busy or is gone.
func (c *Conn) Ask(ctx context.Context, kind string, body, answer any) error {
	if kind == writeKind || kind == settleKind {
		return fault.New(fault.Internal, "%s is not a read", kind)
	}
	return c.ask(ctx, kind, body, answer)
}

func (c *Conn) ask(ctx context.Context, kind string, body, answer any) error {
	x, err := c.prepare(kind, body)
	if err != nil {
		return err
	}
	defer x.close()
	began := time.Now()
	c.send(x.packets...)
	for wait := firstRepeat; ; wait = min(wait*3/2, slowestRepeat) {
		text, whole, err := x.await(ctx, wait)
		switch {
		case err != nil:
			return err
		case whole:
			return decodeReply(text, answer)
		case ctx.Value(patience{}) != true && time.Since(began) >= leastChance && c.Busy():
			return errBusy
		}
		for _, first := range x.reply.gaps(windowsAhead) {
			x.pull(first)
		}
		c.send(x.packets...)
	}
}

// scriptError is a request that the script could not answer.
type scriptError struct{ Code, Message string }

func (e *scriptError) Error() string { return e.Message }

// As lets callers see a scriptError as the fault that it means to them.
func (e *scriptError) As(target any) bool {
	found, ok := target.(**fault.Error)
	if !ok {
		return false
	}
	switch e.Code {
	case "stale":
		*found = fault.New(fault.StaleID, "%s has been deleted in Live", e.Message).WithNext("list_tracks")
	case "limit":
		*found = fault.New(fault.LimitExceeded, "%s", e.Message)
	case "refused":
		*found = fault.New(fault.NotEligible, "%s", e.Message)
	default:
		*found = fault.New(fault.LiveBusy, "Live could not be read just now: %s", e.Message).WithNext("get_live_state")
	}
	return true
}

func decodeReply(text string, answer any) error {
	reply := struct {
		OK    any
		Error *scriptError
	}{OK: answer}
	if err := json.Unmarshal([]byte(text), &reply); err != nil {
		return fmt.Errorf("decode Live's reply: %w", err)
	}
	if reply.Error != nil {
		return reply.Error
	}
	return nil
}
