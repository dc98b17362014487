package link

import (
	"context"
	"time"

	"github.com/reprise-live/reprise/live"
)

const (
	writeKind  = "write"
	settleKind = "settle"
	expectKind = "expect"
)

// Sender is the only way to change anything in Live. A Link gives out one, to the guard.
type Sender struct{ _ *Link }

// Sender returns the link's Sender. It panics if asked twice.
func (l *Link) Sender() *Sender {
	if l.senderTaken.Swap(true) {
		panic("live: the link's sender has already been taken")
	}
	return &Sender{}
}

// Sending is a write that is ready to go, and can go once.
type Sending struct{ x *exchange }

// Prepare encodes a write, so that one which cannot be sent is never committed. Close it when done.
//
// It also tells the script to expect a write, so that the commit overlaps the wait for Live's tick.
// That word holds nothing of the write and gets no answer; losing it costs only time.
func (*Sender) Prepare(conn *Conn, id string, deadline time.Time, write live.Write) (*Sending, error) {
	due, err := conn.onScriptClock(deadline)
	if err != nil {
		return nil, err
	}
	if word, err := askPackets(conn.Secret, expectKind, expectKind, "{}"); err == nil {
		conn.send(word...)
	}
	x, err := conn.prepare(writeKind, struct {
		ID       string     `json:"id"`
		Epoch    live.Epoch `json:"epoch"`
		Deadline float64    `json:"deadline"`
		live.Write
	}{id, conn.Epoch, due, write})
	return &Sending{x}, err
}

// Send sends the write and forgets its packets.
func (s *Sending) Send() {
	s.x.conn.send(s.x.packets...)
	s.x.packets = nil
}

// Receipt waits for the reply. Nil means silence, which says nothing about whether the write ran.
func (s *Sending) Receipt(ctx context.Context, silence time.Duration) *live.Receipt {
	var receipt live.Receipt
	if text, whole, _ := s.x.await(ctx, silence); !whole || decodeReply(text, &receipt) != nil {
		return nil
	}
	return &receipt
}

// Close stops listening for the reply.
func (s *Sending) Close() { s.x.close() }

// Settle asks for a write's receipt. If the script has not seen the write, it bars it for good.
func (*Sender) Settle(ctx context.Context, conn *Conn, id string) (*live.Receipt, error) {
	var receipt live.Receipt
	if err := conn.ask(ctx, settleKind, map[string]string{"write": id}, &receipt); err != nil {
		return nil, err
	}
	return &receipt, nil
}
