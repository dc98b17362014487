package scenario

import (
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/hypebeast/go-osc/osc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

// oscPresser opens the OSC port, and returns a function that presses an action.
func (r *rig) oscPresser() func(action string) {
	r.t.Helper()
	surface, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = surface.Close() })
	port := call(r, api.SetOSC, api.OSCSettings{On: true, Listen: "0", Send: []string{surface.LocalAddr().String()}})
	return func(action string) {
		packet, err := osc.NewMessage("/reprise/press/" + action).MarshalBinary()
		require.NoError(r.t, err)
		_, err = surface.WriteToUDPAddrPort(packet, netip.MustParseAddrPort(port.Listen))
		require.NoError(r.t, err)
	}
}

// pressed presses, and waits until that has run. It presses again only if the journal shows none, as one made during a stall is dropped.
func (r *rig) pressed(press func()) {
	r.t.Helper()
	newest := func() api.OperationRecord { return call(r, api.GetOperation, api.GetOperationInput{}).Operations[0] }
	before, sent := newest().OperationID, time.Time{}
	r.until("the press", func() bool {
		now := newest()
		if now.OperationID == before && time.Since(sent) > 5*time.Second {
			press()
			sent = time.Now()
		}
		return now.OperationID != before && now.Outcome != api.Running
	})
}

func TestOSCOutlivesTheDaemonAndStepsOnFromWhatAHandChose(t *testing.T) {
	r := start(t)
	r.threeSides()
	press := r.oscPresser()
	r.restartDaemon()
	r.connected()
	r.pressed(func() { press("3") })
	r.heardAlone("Three")
	r.live.ByHand("sides[2].mute, sides[0].mute = True, False")
	r.pressed(func() { press("next") })
	r.heardAlone("Two")
}

func TestAFolderThatKilledLiveIsSkippedByEveryLaterDaemonAndLive(t *testing.T) {
	r := start(t)
	const fragile = "from livesim.api.browser import Browser; from livesim.process import process\n" +
		"Browser.drums = property(lambda _: process.crash('Drums was listed'))"
	r.live.ByHand(fragile)
	_, _ = try(r, api.SearchBrowser, api.SearchBrowserInput{Query: "kit"})
	r.live.Kill()
	r.startLive("")
	r.restartDaemon()
	r.connected()
	r.live.ByHand(fragile)
	found := call(r, api.SearchBrowser, api.SearchBrowserInput{Query: "kit"})
	assert.Equal(t, [][]string{{"Drums"}}, found.Skipped)
	assert.Equal(t, api.Connected, call(r, api.GetLiveState, api.None{}).Live)
}

// BenchmarkOSCPressBesideThePanels times each from its sending to the daemon's news that the switch has been made.
func BenchmarkOSCPressBesideThePanels(b *testing.B) {
	const rounds = 60
	r := largeSet(b, benchTracks)
	id := do(r, api.AdoptInstrumentComparison, api.AdoptComparisonInput{Original: r.part("Track 4"), Alternative: new(r.part("Track 5"))}).Comparison.ComparisonID
	overOSC := r.oscPresser()
	panel, err := r.client.Dial(b.Context(), client.SessionOptions{Name: "benchmark", Events: true})
	require.NoError(b, err)
	defer panel.Close()
	// Each kind of press meets every phase of the tick once, so that luck does not move its median.
	var phase int
	switched := func(press func()) float64 {
		time.Sleep(20*tick + tick*time.Duration(phase)/rounds)
		for len(panel.Events()) > 0 {
			<-panel.Events()
		}
		return timed(func() {
			go press()
			// An operation is announced as it is committed, and again as it is settled.
			for announced := 0; announced < 2; {
				select {
				case event := <-panel.Events():
					if event.Kind == api.EventOperation {
						announced++
					}
				case <-time.After(10 * time.Second):
					b.Fatal("a press was not announced")
				}
			}
		})
	}
	var panels, numbers, steps []float64
	for phase = range rounds {
		numbers = append(numbers, switched(func() { overOSC("2") }))
		panels = append(panels, switched(func() {
			_, _ = client.Call(b.Context(), panel, api.Press, api.PressInput{ComparisonID: id, Choice: "A"})
		}))
		steps = append(steps, switched(func() { overOSC("next") }))
		switched(func() { overOSC("1") })
	}
	report(b, map[string]float64{
		"panel-ms": median(panels), "osc-ms": median(numbers), "osc/panel": median(numbers) / median(panels), "osc-next/panel": median(steps) / median(panels),
	})
}
