package ledger

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

const first, second, third = "aaaaaaaaaaaa", "bbbbbbbbbbbb", "cccccccccccc"

var noon = time.Date(2025, 5, 1, 12, 0, 0, 0, time.UTC)

func idOf(epoch live.Epoch, name string) live.TrackID {
	return live.TrackID(fmt.Sprintf("track_%s_%d", epoch, name[0]))
}

// setOf makes a Set of tracks written as name or name#tag. A track's initial gives its id.
func setOf(epoch live.Epoch, tracks ...string) *live.Set {
	set := &live.Set{Epoch: epoch, At: noon}
	for i, text := range tracks {
		name, tag, _ := strings.Cut(text, "#")
		content := &live.Content{Mixer: live.Mixer{Volume: live.Level{Value: 0.85, Display: "0.0 dB", Enabled: true}}}
		set.Tracks = append(set.Tracks, live.Track{ID: idOf(epoch, name), Name: name, Tag: live.Tag(tag), Kind: live.MIDITrack, Index: i, Content: content})
	}
	return set
}

// applied is an operation that ran after the baseline and before the later reading.
func applied(id string, epoch live.Epoch, steps ...live.Step) *handles.Operation {
	at := noon.Add(time.Minute)
	return &handles.Operation{ID: id, Set: handles.SetRef{Epoch: epoch}, Outcome: live.Applied, StartedAt: at, EndedAt: at, Writes: []handles.Write{{
		Request: live.Write{Steps: steps}, Deadline: at, Outcome: live.Applied,
		Receipt: &live.Receipt{Bound: map[string]live.TrackID{"copy": idOf(epoch, "Other")}},
	}}}
}

func put(epoch live.Epoch, track string, fact live.Property, value any) live.Step {
	return live.Put(live.FactOf(idOf(epoch, track), fact), value)
}

type parameters map[live.Digest][]live.Parameter

func (parameters) Notes(*live.Clip) ([]live.Note, error) { return nil, nil }
func (p parameters) Parameters(device *live.Device) ([]live.Parameter, error) {
	return p[device.ParametersKey], nil
}

func historyOf(was, now *live.Set, operations ...*handles.Operation) history {
	return history{was: was, now: now, operations: operations, readFrom: noon.Add(time.Hour)}
}

func told(h history, contents parameters) (lines []string) {
	for _, e := range accountOf(h, contents).Entries {
		line := fmt.Sprint(e.Kind, " ", e.Track().Name, " ", e.Field)
		if e.Operation != "" {
			line += " by " + e.Operation
		} else if e.Undoes != "" {
			line += " undoing " + e.Undoes
		}
		lines = append(lines, line)
	}
	return lines
}

func TestAChangeIsOursOnlyWhileTheValueIsTheOneWritten(t *testing.T) {
	now := setOf(first, "Bass")
	h := historyOf(setOf(first, "Bass"), now, applied("fade", first, put(first, "Bass", live.FactVolume, 0.7)))
	now.Tracks[0].Content.Mixer.Volume.Value = 0.7
	assert.Equal(t, []string{"edited Bass volume by fade"}, told(h, nil))
	now.Tracks[0].Content.Mixer.Volume.Value = 0.5
	assert.Equal(t, []string{"edited Bass volume"}, told(h, nil))
}

func TestTakingBackOurWorkIsListedThoughTheBaselineIsTheSame(t *testing.T) {
	h := historyOf(setOf(first, "Bass", "Drums#d"), setOf(first, "Bass", "Again#d"),
		applied("mute", first, put(first, "Bass", live.FactMute, true)),
		applied("copy", first, live.DuplicateTrack(idOf(first, "Bass"), "copy", "o"), live.Put(live.FactOf("copy", live.FactName), "Other")),
		applied("delete", first, live.DeleteTrack(idOf(first, "Drums"))))
	assert.Subset(t, told(h, nil), []string{"edited Bass mute undoing mute", "removed Other track undoing copy", "added Again track undoing delete"})
}

func TestAWriteThatMayFollowTheReadingIsNeverCalledUndone(t *testing.T) {
	h := historyOf(setOf(first, "Bass"), setOf(first, "Bass"), applied("mute", first, put(first, "Bass", live.FactMute, true)))
	h.readFrom = noon.Add(time.Second)
	assert.Empty(t, told(h, nil))
}

func TestAValueReadBetweenTwoOfOurWritesIsOurs(t *testing.T) {
	now := setOf(first, "Bass")
	now.Tracks[0].Mute = true
	h := historyOf(setOf(first, "Bass"), now,
		applied("mute", first, put(first, "Bass", live.FactMute, true)), applied("unmute", first, put(first, "Bass", live.FactMute, false)))
	assert.Equal(t, []string{"edited Bass mute"}, told(h, nil))
	h.readFrom = noon.Add(time.Second)
	assert.Equal(t, []string{"edited Bass mute by mute"}, told(h, nil))
}

func TestOurCopyAndTheTracksThatItPushesAlongAreOurs(t *testing.T) {
	copied := applied("copy", first, live.DuplicateTrack(idOf(first, "Bass"), "copy", "o"))
	was := setOf(first, "Bass", "Chords")
	assert.Equal(t, []string{"moved Chords position by copy", "added Other track by copy"},
		told(historyOf(was, setOf(first, "Bass", "Other#o", "Chords"), copied), nil))
	assert.Len(t, accountOf(historyOf(was, setOf(first, "Bass", "Chords", "Other#o"), copied), nil).Outside(), 1, "someone has moved one past the other")
}

func TestOurCopyIsNotNewToASaveMadeDuringItsOperation(t *testing.T) {
	copied := applied("copy", first, live.DuplicateTrack(idOf(first, "Bass"), "copy", "o"))
	assert.Empty(t, told(historyOf(setOf("saved", "Bass#b", "Other#o"), setOf(first, "Bass#b", "Other#o"), copied), nil))
}

func TestWhatWasUndoneBeforeABaselineInMidOperationIsNotTold(t *testing.T) {
	long := applied("long", first, put(first, "Bass", live.FactMute, true))
	long.Writes[0].Deadline, long.Writes[0].SettledAt = noon.Add(live.WriteDeadline-2*time.Second), noon.Add(-time.Second)
	assert.Empty(t, told(historyOf(setOf(first, "Bass"), setOf(first, "Bass"), long), nil))
}

func TestWorkLostWithAnUnsavedSetIsFoundThroughTheEpochInBetween(t *testing.T) {
	h := historyOf(setOf(first, "Bass"), setOf(third, "Bass"), applied("mute", second, put(second, "Bass", live.FactMute, true)))
	assert.True(t, accountOf(h, nil).Blind(), "with no reading of that epoch, the work cannot be vouched for")
	h.between = []*live.Set{setOf(second, "Bass")}
	assert.Equal(t, []string{"edited Bass mute undoing mute"}, told(h, nil))
	assert.Equal(t, diff.Likely, accountOf(h, nil).Entries[0].Basis, "nothing proves that it is the same track")
}

func TestWorkOnOneOfTwoTwinsIsNeverCalledUndoneOnTheOther(t *testing.T) {
	twins := func(epoch live.Epoch) *live.Set { return setOf(epoch, "Bass#tag", "Copy#tag") }
	h := historyOf(twins(third), twins(third), applied("mute", second, put(second, "Copy", live.FactMute, true)))
	h.between = []*live.Set{twins(second)}
	assert.Empty(t, told(h, nil))
	assert.True(t, accountOf(h, nil).Blind(), "only likeness says which of them was muted")

	for _, set := range []*live.Set{h.between[0], h.now} {
		set.Tracks[0].Saved, set.Tracks[1].Saved = live.Bound{Line: "line", Identity: "1"}, live.Bound{Line: "line", Identity: "2"}
	}
	assert.Equal(t, []string{"edited Copy mute undoing mute"}, told(h, nil))

	h.was.Tracks, h.now.Tracks = h.was.Tracks[:1], h.now.Tracks[:1]
	assert.Empty(t, told(h, nil), "the one that was muted has gone, and the other is alone with the tag")
}

func TestAParameterThatWeSetIsNoEditOfTheProducersEvenAfterAReopening(t *testing.T) {
	level := func(value float64) []live.Parameter {
		return []live.Parameter{{Name: "Cutoff", Level: live.Level{Value: value, Enabled: true}}}
	}
	contents := parameters{"low": level(0.2), "ours": level(0.6), "theirs": level(0.9)}
	with := func(epoch live.Epoch, key live.Digest) *live.Set {
		set := setOf(epoch, "Bass#b")
		set.Tracks[0].Content.Devices = []live.Device{{ID: live.DeviceID("device_" + epoch + "_1"), ClassName: "Drift", ParametersKey: key, Digest: key}}
		return set
	}
	was := with(first, "low")
	turn := applied("turn", first, live.Put(live.FactOf(was.Tracks[0].Content.Devices[0].ID, live.FactParameter.With("Cutoff")), 0.6))
	for _, epoch := range []live.Epoch{first, second} {
		for key, edits := range map[live.Digest]int{"ours": 0, "theirs": 1} {
			now := with(epoch, key)
			changes := diff.Tracks(contents, &was.Tracks[0], &now.Tracks[0]).Changes
			require.Len(t, changes, 1)
			assert.Len(t, workOf(historyOf(was, now, turn)).Outside(changes), edits)
		}
		assert.Equal(t, []string{"edited Bass parameter undoing turn"}, told(historyOf(was, with(epoch, "low"), turn), contents))
	}
}

func TestAPlugInThatStoresOtherBytesIsNobodysEdit(t *testing.T) {
	assert.Empty(t, Account{Entries: []Entry{{Change: diff.Change{Kind: diff.Uncertain, Field: diff.PluginState}}}}.Outside())
}

func TestAnOperationTouchesTheTrackThatItMakesAndNotItsSource(t *testing.T) {
	copied := applied("copy", first, live.DuplicateTrack(idOf(first, "Bass"), "copy", "o"))
	set := setOf(first, "Bass", "Other#o", "Twin#o")
	assert.Equal(t, []bool{false, true, false},
		[]bool{Touches(copied, &set.Tracks[0]), Touches(copied, &set.Tracks[1]), Touches(copied, &set.Tracks[2])})
	assert.True(t, Touches(copied, &setOf(second, "Other#o").Tracks[0]))
}
