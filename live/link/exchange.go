package link

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/reprise-live/reprise/live/fault"
)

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
			return "", false, ErrGone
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
