package controller

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/hypebeast/go-osc/osc"

	"github.com/reprise-live/reprise/bridge/api"
)

const (
	// maxSenders bounds the memory of who has been heard from. Forgetting costs only a repeat of the state.
	maxSenders = 256
	// sendPatience keeps a full network buffer from holding up presses.
	sendPatience = 50 * time.Millisecond
)

// oscSocket is an open OSC port: presses in, and feedback out.
type oscSocket struct {
	oscAddresses
	conn    *net.UDPConn
	reading sync.WaitGroup

	mu sync.Mutex
	// shown is the state that every target has been sent.
	shown             []*osc.Message
	senders           map[netip.AddrPort]bool
	received, dropped int64
	lastDropped       string
}

func listenOSC(addresses oscAddresses, take func(press)) (*oscSocket, error) {
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(addresses.listen))
	if refusal, ok := errors.AsType[*net.OpError](err); ok {
		err = refusal.Err
	}
	if err != nil {
		return nil, api.Errorf(api.CodeNotEligible, "cannot listen for OSC on %s: another program has that port in use, or the address is not this computer's (%w)", addresses.listen, err).
			WithField("listen").WithNext("Choose another port with --listen.")
	}
	s := &oscSocket{oscAddresses: addresses, conn: conn, senders: map[netip.AddrPort]bool{}}
	s.reading.Go(func() {
		buffer := make([]byte, 1<<16)
		for {
			n, sender, err := conn.ReadFromUDPAddrPort(buffer)
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err == nil {
				s.receive(buffer[:n], sender, take)
			}
		}
	})
	return s, nil
}

// address is where the socket listens, with the port that it was given if it asked for any.
func (s *oscSocket) address() string {
	return netip.AddrPortFrom(s.listen.Addr(), s.conn.LocalAddr().(*net.UDPAddr).AddrPort().Port()).String()
}

func (s *oscSocket) close() {
	_ = s.conn.Close() // nothing is buffered
	s.reading.Wait()
}

func (s *oscSocket) receive(packet []byte, sender netip.AddrPort, take func(press)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.hears(sender.Addr()) {
		s.drop(fmt.Errorf("%s is not an allowed address", plain(sender.Addr())))
		return
	}
	presses, refusals := parsePresses(packet)
	for _, why := range refusals {
		s.drop(why)
	}
	var released []string
	for _, p := range presses {
		s.received++
		p.from, p.at = fromOSC, time.Now()
		if take(p); !p.down {
			released = append(released, litAddress+p.action)
		}
	}
	// A button goes dark by itself when it is let go.
	s.tell(s.send, slices.DeleteFunc(slices.Clone(s.shown), func(m *osc.Message) bool { return !slices.Contains(released, m.Address) }))
	if !s.senders[sender] {
		if len(s.senders) == maxSenders {
			clear(s.senders)
		}
		s.senders[sender] = true
		// A surface sends from one port and listens on another.
		s.tell(slices.DeleteFunc(slices.Clone(s.send), func(target netip.AddrPort) bool { return plain(target.Addr()) != plain(sender.Addr()) }), s.shown)
	}
}

func (s *oscSocket) drop(why error) { s.dropped, s.lastDropped = s.dropped+1, why.Error() }

func (s *oscSocket) counts() (received, dropped int64, lastDropped string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.received, s.dropped, s.lastDropped
}

// show tells every target what has changed.
func (s *oscSocket) show(state []*osc.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tell(s.send, slices.DeleteFunc(slices.Clone(state), func(m *osc.Message) bool { return slices.ContainsFunc(s.shown, m.Equals) }))
	s.shown = state
}

// tell sends feedback. What is lost is put right by the next change, or when the surface is next heard from anew.
func (s *oscSocket) tell(targets []netip.AddrPort, messages []*osc.Message) {
	if len(messages) == 0 {
		return
	}
	for _, target := range targets {
		send := func(packet []byte) (int, error) { return s.conn.WriteToUDPAddrPort(packet, target) }
		if own := s.listen.Addr(); !own.IsUnspecified() && (own.IsLoopback() != target.Addr().IsLoopback() || own.Is4() != target.Addr().Is4()) {
			// The port's own socket cannot reach that network.
			other, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(target))
			if err != nil {
				continue
			}
			defer other.Close()
			send = other.Write
		}
		for _, message := range messages {
			packet, err := message.MarshalBinary()
			if err != nil {
				continue
			}
			// Each has a deadline of its own, or a pause of this process would drop all the rest.
			_ = s.conn.SetWriteDeadline(time.Now().Add(sendPatience))
			if _, err := send(packet); errors.Is(err, os.ErrDeadlineExceeded) {
				break
			}
		}
	}
}
