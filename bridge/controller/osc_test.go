package controller

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hypebeast/go-osc/osc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/events"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

func message(action string, arguments ...any) []byte {
	packet, _ := osc.NewMessage(pressAddress+action, arguments...).MarshalBinary()
	return packet
}

func bundle(elements ...[]byte) []byte {
	packet := []byte(bundleTag + "\xff\xff\xff\xff\x00\x00\x00\x00")
	for _, element := range elements {
		packet = append(binary.BigEndian.AppendUint32(packet, uint32(len(element))), element...)
	}
	return packet
}

func TestAPacketYieldsItsPressesInOrderAndCountsTheRest(t *testing.T) {
	for _, c := range []struct {
		packet  []byte
		presses string
		dropped int
	}{
		{message("next"), "next", 0},
		{message("2", float32(1)), "2", 0},
		{message("3", int32(127)), "3", 0},
		{message("hold", float32(0)), "release", 0},
		{message("hold", false), "release", 0},
		{[]byte("/reprise/press/1\x00\x00\x00\x00"), "1", 0},
		{bundle(message("1"), bundle(message("2"), message("dance")), message("3")), "1 2 3", 1},
		{message("9"), "", 1},
		{message("1", "on"), "", 1},
		{message("1", int32(1), int32(1)), "", 1},
		{message("1", float32(math.NaN())), "", 1},
		{message("1", float32(1))[:24], "", 1},
		{[]byte("/reprise/press/1\x00\x00\x00\x00,b\x00\x00\x7f\xff\xff\xff"), "", 1},
		{bundle(message("1"))[:30], "", 1},
		{nil, "", 1},
	} {
		got, refusals := parsePresses(c.packet)
		assert.Equal(t, presses(c.presses), got, "%q", c.packet)
		assert.Len(t, refusals, c.dropped, "%q", c.packet)
	}
}

func FuzzAnyPacketIsPressesOrIsDropped(f *testing.F) {
	f.Add(bundle(message("next", float32(1)), bundle(message("hold", int64(0)))))
	f.Fuzz(func(t *testing.T, packet []byte) {
		got, _ := parsePresses(packet)
		for _, p := range got {
			require.Contains(t, actions, p.action)
		}
	})
}

func TestOnlyThisComputerOrTheAllowedAreHeard(t *testing.T) {
	here, tablet := netip.MustParseAddr("127.0.0.1"), netip.MustParseAddr("::ffff:192.0.2.7")
	local, err := resolveOSC(t.Context(), api.OSCSettings{Listen: ":9000"})
	require.NoError(t, err)
	assert.Equal(t, "127.0.0.1:9000", local.listen.String())
	assert.Equal(t, []bool{true, false}, []bool{local.hears(here), local.hears(tablet)})
	open, err := resolveOSC(t.Context(), api.OSCSettings{Listen: "0.0.0.0:9000", Allow: []string{"192.0.2.7"}})
	require.NoError(t, err)
	assert.Equal(t, []bool{false, true}, []bool{open.hears(here), open.hears(tablet)})
	for field, settings := range map[string]api.OSCSettings{
		"allow": {Listen: "0.0.0.0:9000"}, "allow[0]": {Allow: []string{"0.0.0.0"}}, "listen": {Listen: "127.0.0.1:70000"}, "send[0]": {Send: []string{"9450"}},
	} {
		_, err := resolveOSC(t.Context(), settings)
		assert.Equal(t, field, api.AsError(err).Field)
	}
}

// studio is a daemon with one comparison, as a controller sees it.
type studio struct {
	mu       sync.Mutex
	heard    string
	settings api.OSCSettings
}

func (*studio) Listen(func(link.MIDIMessage)) func()                    { return func() {} }
func (*studio) Epoch() (live.Epoch, error)                              { return "e", nil }
func (*studio) SetUp(context.Context, live.Epoch, link.MIDISetup) error { return nil }
func (*studio) Load() ([]api.MIDIMapping, error)                        { return nil, nil }
func (*studio) Save([]api.MIDIMapping) error                            { return nil }
func (*studio) EndSession(string)                                       {}
func (s *studio) LoadOSC() (api.OSCSettings, error)                     { return s.settings, nil }
func (s *studio) SaveOSC(settings api.OSCSettings) error                { s.settings = settings; return nil }

func (s *studio) Active(context.Context, bool) (*api.Comparison, Neighbour, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	comparison := afternoon(s.heard)
	comparison.Alternatives[0].Name = "Warm Bass"
	return comparison, inAfternoon, nil
}

func (s *studio) Call(_ context.Context, _ api.Caller, _ string, args json.RawMessage) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var in api.PressInput
	err := json.Unmarshal(args, &in)
	s.heard = in.Choice
	return nil, err
}

func (s *studio) start(t *testing.T) *Controller {
	c, err := Start(Config{Backend: s, Port: s, Feed: events.NewFeed(), Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(c.Close)
	return c
}

type surface struct {
	*net.UDPConn
	t *testing.T
}

func newSurface(t *testing.T) surface {
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return surface{conn, t}
}

func (s surface) send(to string, packet []byte) {
	_, err := s.WriteToUDPAddrPort(packet, netip.MustParseAddrPort(to))
	require.NoError(s.t, err)
}

// hear waits for a message, given as its address and arguments.
func (s surface) hear(want string) {
	require.NoError(s.t, s.SetReadDeadline(time.Now().Add(30*time.Second)))
	for buffer := make([]byte, 1000); ; {
		n, err := s.Read(buffer)
		require.NoError(s.t, err, want)
		packet, err := osc.ParsePacket(string(buffer[:n]))
		require.NoError(s.t, err)
		if m := packet.(*osc.Message); strings.TrimSpace(fmt.Sprintln(append([]any{m.Address}, m.Arguments...)...)) == want {
			return
		}
	}
}

func TestASurfaceSwitchesAndEveryTargetIsTold(t *testing.T) {
	daemon, tablet, display := &studio{heard: "A"}, newSurface(t), newSurface(t)
	c := daemon.start(t)
	state, err := c.SetOSC(t.Context(), api.OSCSettings{On: true, Listen: "0", Send: []string{tablet.LocalAddr().String(), display.LocalAddr().String()}})
	require.NoError(t, err)
	tablet.hear("/reprise/name/2 Warm Bass")
	tablet.send(state.Listen, []byte("rubbish"))
	tablet.hear("/reprise/name/2 Warm Bass")
	tablet.send(state.Listen, message("next"))
	for _, each := range []surface{tablet, display} {
		each.hear("/reprise/heard B Warm Bass")
		each.hear("/reprise/lit/2 1")
	}
	tablet.send(state.Listen, message("2", float32(0)))
	tablet.hear("/reprise/lit/2 1")
	assert.Equal(t, []int64{2, 1}, []int64{c.OSC().Received, c.OSC().Dropped})

	c.Close()
	assert.Equal(t, state, daemon.start(t).OSC(), "the next daemon opens the same port")
}

func TestAPortInUseIsRefusedAndChangesNothing(t *testing.T) {
	c, other := new(studio).start(t), newSurface(t)
	before, err := c.SetOSC(t.Context(), api.OSCSettings{On: true, Listen: "0"})
	require.NoError(t, err)
	_, err = c.SetOSC(t.Context(), api.OSCSettings{On: true, Listen: other.LocalAddr().String()})
	require.ErrorContains(t, err, "in use")
	assert.Equal(t, before, c.OSC())

	blocked := (&studio{settings: api.OSCSettings{On: true, Listen: other.LocalAddr().String()}}).start(t)
	assert.Contains(t, blocked.OSC().Problem, "in use", "a daemon starts all the same")
}

func TestInAFloodTheLastPressIsKept(t *testing.T) {
	c := &Controller{presses: make(chan press, 2)}
	for _, p := range presses("1 2 3 4") {
		p.at = time.Now().Add(time.Hour)
		c.take(t.Context(), p)
	}
	kept := waiting(c.presses)
	assert.Equal(t, []string{"3", "4"}, []string{kept[0].action, kept[1].action})
}
