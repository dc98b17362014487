package scenario

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// threeSides adopts Bass and two muted copies, Two and Three, which the hand knows as sides.
func (r *rig) threeSides() string {
	r.t.Helper()
	r.live.ByHand(`
for name in ('Three', 'Two'):
    song.duplicate_track(index('Bass'))
    copy = song.tracks[index('Bass') + 1]
    copy.name, copy.mute = name, True
sides = [track(name) for name in ('Bass', 'Two', 'Three')]`)
	in := api.AdoptComparisonInput{Original: r.part("Bass"), Alternatives: []api.Part{r.part("Two"), r.part("Three")}}
	return do(r, api.AdoptInstrumentComparison, in).Comparison.ComparisonID
}

// learnPad maps the control that sends these bytes.
func (r *rig) learnPad(action, bytes string) {
	r.t.Helper()
	done := make(chan *api.Error)
	go func() {
		_, err := try(r, api.LearnMIDIMapping, api.LearnMIDIInput{Action: action})
		done <- err
	}()
	r.until("learning", func() bool { return call(r, api.GetMIDIMappings, api.None{}).Learning != nil })
	// Live takes up a new MIDI map on a later tick, so a press can come too early; a person presses again.
	for {
		r.live.Command("midi " + bytes)
		select {
		case err := <-done:
			require.Nil(r.t, err)
			return
		case <-time.After(3 * time.Second):
		}
	}
}

func (r *rig) heardAlone(name string) {
	r.t.Helper()
	r.live.Until(fmt.Sprintf("[t.name for t in song.tracks if t.name in ('Bass', 'Two', 'Three') and not t.mute] == [%q]", name))
}

// litNotes waits until exactly these notes, given as a Python list, were last sent with a velocity.
func (r *rig) litNotes(notes string) {
	r.t.Helper()
	r.live.Until("globals().setdefault('lights', {}).update((m[1], m[2]) for m in ui.sent_midi()) or sorted(n for n in lights if lights[n]) == " + notes)
}

func TestPadsDriveTheComparisonAndShowIt(t *testing.T) {
	r := start(t)
	id := r.threeSides()
	for action, bytes := range map[string]string{
		"1": "90 24 7f", "2": "90 25 7f", "3": "90 26 7f", "next": "90 30 7f", "hold": "b0 40 7f b0 40 00", "stop": "99 24 01",
		"favourite": "90 31 7f",
	} {
		r.learnPad(action, bytes)
	}
	r.live.Until("ui.forwarded_midi() == [(0x90, 36), (0x90, 37), (0x90, 38), (0x90, 48), (0x90, 49), (0x99, 36), (0xb0, 64)]")
	r.litNotes("[36]")

	older := plan(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "B"})
	r.live.Command("midi 90 26 40 80 26 00")
	r.heardAlone("Three")
	r.litNotes("[38]")
	assert.Equal(t, api.NotExecuted, older.refused(api.CodeGuardFailed).Outcome)

	r.live.Command("midi b0 40 7f")
	r.heardAlone("Bass")
	r.live.Command("midi b0 40 00")
	r.heardAlone("Three")

	r.live.Command("midi" + strings.Repeat(" 90 30 7f 90 30 00", 20))
	r.heardAlone("Two")
	r.litNotes("[37]")
	r.live.Command("midi 90 31 7f")
	r.litNotes("[37, 49]")
	assert.True(t, call(r, api.GetInstrumentComparison, api.GetComparisonInput{ComparisonID: id}).Comparison.Alternatives[0].Favourite)

	r.live.ByHand("sides[1].mute = True; sides[0].mute = False; song.start_playing()")
	r.litNotes("[36]")
	r.live.ByHand("song.delete_track(index('Two'))")
	r.live.Command("midi 90 30 7f 99 24 7f")
	r.heardAlone("Three")
	r.live.Until("not song.is_playing")

	do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "C", Finish: true})
	r.litNotes("[]")
}

func TestMappingsOutliveTheDaemonAndTheScript(t *testing.T) {
	r := start(t)
	r.threeSides()
	r.live.Command("save " + r.path("song.json"))
	r.learnPad("2", "90 25 7f")
	r.learnPad("3", "90 26 7f")
	r.restartDaemon()
	r.connected()
	call(r, api.ForgetMIDIMapping, api.ForgetMIDIInput{Action: "3"})
	const onlyTwo = "ui.forwarded_midi() == [(0x90, 37)]"
	r.live.Until(onlyTwo)

	r.live.ByHand("net.requests.replay()")
	r.live.Command("midi 90 26 7f 90 25 7f")
	r.heardAlone("Two")
	assert.Equal(t, true, r.live.See(onlyTwo), "an old set-up that comes again does not win")

	r.live.Command("save " + r.path("song.json"))
	for _, line := range []string{"reload", "new", "open " + r.path("song.json")} {
		r.live.Command(line)
		r.live.Until(onlyTwo)
	}
	r.litNotes("[37]")
}

func TestAPressThatNobodyHeardInTimeIsDropped(t *testing.T) {
	r := start(t)
	r.threeSides()
	r.learnPad("2", "90 25 7f")
	r.learnPad("next", "90 30 7f")
	r.killDaemon()
	r.live.Command("midi 90 30 7f")
	r.startDaemon()
	r.connected()

	r.live.ByHand("net.replies.hold = lambda data: b'/reprise/note' in data")
	r.live.Command("midi 90 30 7f")
	r.live.ByHand("import time; pressed = time.monotonic()")
	r.live.Until("time.monotonic() - pressed > 2.2")
	r.live.ByHand("net.heal()")
	r.connected()
	r.live.Command("midi 90 30 7f")
	r.heardAlone("Two")
	var presses int
	for _, operation := range call(r, api.GetOperation, api.GetOperationInput{}).Operations {
		presses += strings.Count(operation.Name, "press")
	}
	assert.Equal(t, 1, presses)
}

func TestLearningTakesAPressThatWaitedOutAStall(t *testing.T) {
	r := start(t)
	r.live.ByHand("net.replies.delay = lambda data: b'/reprise/note' in data; net.replies.delay_seconds = 2.2")
	r.learnPad("next", "90 30 7f")
	r.live.Until("ui.forwarded_midi() == [(0x90, 48)]")
}

func TestADeadDaemonLeavesTheControllerToLive(t *testing.T) {
	r := start(t)
	go func() { _, _ = try(r, api.LearnMIDIMapping, api.LearnMIDIInput{Action: "1", TimeoutSeconds: 120}) }()
	r.live.Until("len(ui.forwarded_midi()) == 2 * 16 * 128")
	r.killDaemon()
	r.live.Until("not ui.forwarded_midi()")
}

func TestTheTerminalLearnsListsAndForgets(t *testing.T) {
	r := start(t)
	var out strings.Builder
	learning := r.command("midi", "learn", "favourite")
	learning.Stdout = &out
	prompts, err := learning.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, learning.Start())
	prompt, _ := bufio.NewReader(prompts).ReadString('\n')
	assert.Equal(t, "Press the control for favourite...\n", prompt)
	r.live.Command("midi 80 10 00 92 3c 64")
	_, _ = io.Copy(io.Discard, prompts)
	require.NoError(t, learning.Wait())
	assert.Contains(t, out.String(), "Mapped note 60 (C3) on channel 3 to favourite.")

	listed, _, _ := r.cli("midi", "list", "--json")
	assert.JSONEq(t, `{"learning":null,"mappings":[{"action":"favourite","kind":"note","channel":3,"number":60}]}`, listed)
	_, complaint, code := r.cli("midi", "learn", "1", "--timeout", "50ms")
	assert.Equal(t, 1, code)
	assert.Contains(t, complaint, "Input of the Reprise control surface")
	_, _, code = r.cli("midi", "forget")
	assert.Equal(t, 1, code, "forgetting everything takes --all")
	forgotten, _, _ := r.cli("midi", "forget", "--all")
	assert.Contains(t, forgotten, "No control is mapped")
	r.live.Until("not ui.forwarded_midi()")
}
