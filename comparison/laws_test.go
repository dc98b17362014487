package comparison

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	firstEpoch live.Epoch = "aaaaaaaaaaaa"
	laterEpoch live.Epoch = "bbbbbbbbbbbb"
)

// lawSet makes a Set of MIDI tracks that all hold the same part. Each is given as "name" or "name=tag".
func lawSet(epoch live.Epoch, path string, tag live.Tag, tracks ...string) *live.Set {
	set := &live.Set{Epoch: epoch, Song: live.Song{Path: path, Tag: tag}}
	for i, text := range tracks {
		name, tag, _ := strings.Cut(text, "=")
		set.Tracks = append(set.Tracks, live.Track{
			ID: live.TrackID(fmt.Sprintf("track_%s_%d", epoch, i)), Kind: live.MIDITrack, Index: i, Name: name, Tag: live.Tag(tag), Mute: i > 0,
			Clips: []live.Clip{{
				ID: live.ClipID(fmt.Sprintf("clip_%s_%d", epoch, i)), Name: "Riff", MIDI: true, Slot: new(0), NoteCount: 4, NotesDigest: "notes", Digest: "riff",
			}},
			Content: &live.Content{
				Mixer:   live.Mixer{Volume: live.Level{Value: 0.85, Enabled: true}},
				Devices: []live.Device{{ID: "device", Type: live.Instrument, Active: true}}, DevicesDigest: "devices", ClipsDigest: "clips",
			},
		})
	}
	return set
}

func lawParts(set *live.Set, at ...int) (parts []Part) {
	for _, i := range at {
		parts = append(parts, Part{Track: set.Tracks[i].ID, Clip: set.Tracks[i].Clips[0].ID})
	}
	return parts
}

// lawTrio returns a comparison of three tracks, and their Set.
func lawTrio(t *testing.T, path string) (*Handle, *live.Set) {
	t.Helper()
	set := lawSet(firstEpoch, path, "set", "Bass=a", "Warm=b", "Cold=c")
	o, err := (&survey{set: set}).adoption("old", lawParts(set, 0, 1, 2), "")
	require.NoError(t, err)
	o.view.Body.Sides[1].Made, o.view.Body.Sides[2].Made, o.view.Body.Sides[2].Favourite = true, true, true
	return o.view.Handle, set
}

// lawBinding spells out which track each letter is bound to.
func lawBinding(v *View) string {
	var words []string
	for _, side := range v.Bound() {
		words = append(words, string(side.Letter)+":"+side.Track.Name)
	}
	return strings.Join(words, " ")
}

func TestOnlyProofBinds(t *testing.T) {
	tagged, bare := []string{"Cold=c", "Bass=a", "Warm=b"}, []string{"Bass", "Warm", "Cold"}
	for name, c := range map[string]struct {
		madeAt  string
		open    *live.Set
		status  Status
		binding string
	}{
		"reopened":             {"/song", lawSet(laterEpoch, "/song", "set", tagged...), Attached, "A:Bass B:Warm C:Cold"},
		"a side deleted":       {"/song", lawSet(laterEpoch, "/song", "set", "Bass=a", "Warm", "Cold=c"), Attached, "A:Bass C:Cold"},
		"a side doubled":       {"/song", lawSet(laterEpoch, "/song", "set", "Bass=a", "Warm=b", "Twin=b"), Ambiguous, "A:Bass"},
		"not saved":            {"/song", lawSet(laterEpoch, "/song", "", bare...), Detached, ""},
		"saved only before":    {"/song", lawSet(laterEpoch, "/song", "set", bare...), Detached, ""},
		"a copy of the file":   {"/song", lawSet(laterEpoch, "/copy", "set", tagged...), Detached, ""},
		"from a template":      {"/song", lawSet(laterEpoch, "", "set", tagged...), Detached, ""},
		"two empty paths":      {"", lawSet(laterEpoch, "", "set", tagged...), Detached, ""},
		"tracks dragged along": {"/song", lawSet(laterEpoch, "/other", "another", tagged...), OtherSet, ""},
		"a new Set":            {"", lawSet(laterEpoch, "", "", bare...), OtherSet, ""},
	} {
		h, _ := lawTrio(t, c.madeAt)
		before := cloned(h)
		v := Bind(h, c.open)
		assert.Equal(t, c.status, v.Status, name)
		assert.Equal(t, c.binding, lawBinding(v), name)
		assert.Equal(t, before, h, "%s: the stored record is not touched", name)
		for i, side := range v.Sides {
			assert.Equal(t, h.Body.Sides[i].Baseline, side.Baseline, name)
		}
	}
}

func TestAKnownCopyNeverTakesADeletedSidesPlace(t *testing.T) {
	h, _ := lawTrio(t, "/song")
	set := lawSet(firstEpoch, "/song", "set", "Bass=a", "Warm=b", "Cold=c", "Twin=b")
	h = Bind(h, set).Handle
	set.Tracks = slices.Delete(set.Tracks, 1, 2)
	v := Bind(h, set)
	assert.Equal(t, "A:Bass C:Cold", lawBinding(v))
	assert.NotEqual(t, live.Tag("b"), (&survey{set: set, open: []*View{v}}).tagFor(&set.Tracks[2]))
	assert.Equal(t, "A:Bass C:Cold", lawBinding(Bind(v.Handle, lawSet(laterEpoch, "/song", "set", "Bass=a", "Cold=c", "Twin=b"))))
}

func TestAClipIsFoundByContentAndOnlyThenByNameOrSlot(t *testing.T) {
	clip := func(id live.ClipID, name string, slot int, content, notes live.Digest) live.Clip {
		return live.Clip{ID: id, Name: name, Slot: &slot, Digest: content, NotesDigest: notes, NoteCount: 1}
	}
	var ref ClipRef
	ref.note(new(clip("dead", "Riff", 0, "saved", "saved notes")))
	ref.note(new(clip("dead", "Riff", 0, "latest", "latest notes")))
	for name, c := range map[string]struct {
		clips []live.Clip
		found bool
	}{
		"name and slot alone": {[]live.Clip{clip("it", "Riff", 0, "x", "y")}, false},
		"moved and renamed":   {[]live.Clip{clip("no", "Riff", 0, "x", "y"), clip("it", "New", 3, "latest", "latest notes")}, true},
		"as it was saved":     {[]live.Clip{clip("it", "Riff", 0, "saved", "saved notes")}, true},
		"another loop":        {[]live.Clip{clip("it", "Riff", 0, "x", "latest notes")}, true},
		"one of two in place": {[]live.Clip{clip("it", "Riff", 0, "latest", "latest notes"), clip("no", "Riff", 1, "latest", "latest notes")}, true},
		"two out of place":    {[]live.Clip{clip("it", "Riff", 1, "latest", "latest notes"), clip("no", "Riff", 2, "latest", "latest notes")}, false},
	} {
		if found := ref.find(&live.Track{Clips: c.clips}); assert.Equal(t, c.found, found != nil, name) && c.found {
			assert.Equal(t, live.ClipID("it"), found.ID, name)
		}
	}
}

func TestAReplacementKeepsLettersAndOwnsOnlyWhatIsProved(t *testing.T) {
	for name, c := range map[string]struct {
		madeAt  string
		open    *live.Set
		parts   []int
		binding string
		made    []bool
	}{
		"moved, one named":      {"/song", lawSet(laterEpoch, "/moved", "set", "Bass=a", "X=b", "Y=c"), []int{0, 2}, "A:Bass B:X C:Y", []bool{false, true, true}},
		"recovered, by name":    {"", lawSet(laterEpoch, "", "", "Bass", "Cold", "Warm"), []int{0, 1, 2}, "A:Bass B:Warm C:Cold", []bool{false, false, false}},
		"no tags, in order":     {"/song", lawSet(laterEpoch, "/song", "", "Bass", "X", "Y", "Z"), []int{0, 2, 1, 3}, "A:Bass B:Y C:X D:Z", make([]bool, 4)},
		"a missing side":        {"/song", lawSet(laterEpoch, "/song", "set", "Bass=a", "Warm=b", "New"), []int{0, 2}, "A:Bass B:Warm C:New", []bool{false, true, false}},
		"one of two rivals":     {"/song", lawSet(laterEpoch, "/song", "set", "Bass=a", "Warm=b", "Cold=c", "Twin=c"), []int{0, 3}, "A:Bass B:Warm C:Twin", []bool{false, true, false}},
		"neither of two rivals": {"/song", lawSet(laterEpoch, "/song", "set", "Bass=a", "Warm=b", "Cold=c", "Twin=c"), []int{0, 1}, "A:Bass B:Warm", []bool{false, true, true}},
	} {
		h, _ := lawTrio(t, c.madeAt)
		o, err := (&survey{set: c.open, open: []*View{Bind(h, c.open)}}).adoption("new", lawParts(c.open, c.parts...), h.ID)
		require.NoError(t, err, name)
		assert.Equal(t, Attached, o.view.Status, name)
		assert.Equal(t, c.binding, lawBinding(o.view), name)
		assert.True(t, o.view.Side("C").Favourite, name)
		for i, side := range o.view.Sides {
			assert.Equal(t, c.made[i], side.Made, "%s: %s", name, side.Letter)
		}
		for _, step := range adoptWrite(o.view, o.view).Steps {
			assert.Equal(t, live.FactTag, step.Fact, name)
		}
	}
}

func TestACopyIsRefusableFirstAndBlindToPlaceAndName(t *testing.T) {
	set := lawSet(firstEpoch, "", "", "Bass")
	o, err := (&survey{set: set}).opening("new", lawParts(set, 0)[0], "Other")
	require.NoError(t, err)
	write := copyWrite(o.view, Side{Letter: "B", Name: "Other"}, Ready, 0)
	assert.Equal(t, live.VerbDuplicateTrack, write.Steps[0].Verb)
	assert.True(t, write.Opens && write.Creates)
	for _, step := range write.Steps[1:] {
		assert.True(t, step.Of == theCopy || step.Fact == live.FactTag, "%v touches the original", step)
	}
	var guarded []string
	for _, check := range write.Guards {
		guarded = append(guarded, check.Name.String())
	}
	assert.Subset(t, guarded, []string{"clips", "devices", "mixer", "frozen", "recording", "tag"})
	assert.NotContains(t, guarded, "index")
	assert.NotContains(t, guarded, "name")
	assert.Empty(t, set.Song.Tag, "the reading is left as it was read")
}

func TestAnEditionsLimitCountsEveryCopy(t *testing.T) {
	h, set := lawTrio(t, "")
	v := Bind(h, set)
	assert.NoError(t, copyable(v, "Lite", 5))
	assert.True(t, fault.Is(copyable(v, "Lite", 6), fault.NotEligible))
	assert.NoError(t, copyable(v, "Intro", 13))
	assert.Error(t, copyable(v, "Intro", 14))
	assert.NoError(t, copyable(v, "", 100))
}

func TestAPlugInIsAWarningAndNotARefusal(t *testing.T) {
	set := lawSet(firstEpoch, "", "", "Bass")
	set.Tracks[0].Content.Devices[0].Chains = []live.Chain{{Devices: []live.Device{{Name: "Nebula", ClassName: "PluginDevice"}}}}
	o, err := (&survey{set: set}).opening("new", lawParts(set, 0)[0], "Other")
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(o.warnings), `"Nebula" is a plug-in`)
}

func TestACopysBaselineSharesNothingWithItsSource(t *testing.T) {
	set := lawSet(firstEpoch, "", "", "Bass", "Keys")
	set.Tracks[0].Content.Devices[0].Chains = []live.Chain{{Devices: []live.Device{{ID: "inner"}}}}
	ids := contentIDs{Clips: []live.ClipID{"new clip"}, Devices: []live.DeviceID{"new rack", "new inner"}}
	insertCopy(set, set.Tracks[0].ID, &Side{Name: "Other", Ref: handles.TrackRef{ID: "new"}}, ids)
	assert.Equal(t, []int{1, 2}, []int{set.Track("new").Index, set.Tracks[2].Index})
	assert.NotNil(t, set.Tracks[0].Content.Device("inner"))
	assert.NotNil(t, set.Track("new").Content.Device("new inner"))
	assert.Nil(t, set.Tracks[0].Clip("new clip"))
}

func TestASwitchMutesBeforeItUnmutes(t *testing.T) {
	h, set := lawTrio(t, "")
	v := Bind(h, set)
	var values []any
	for _, step := range switchWrite(v, switched{Mutes: mutesFor(v, v.Side("a"))}).Steps {
		assert.Equal(t, live.FactMute, step.Fact)
		values = append(values, step.Value)
	}
	assert.Equal(t, []any{true, true, false}, values)
}

func TestOnlyAReadySideCanBeChosen(t *testing.T) {
	for _, state := range []State{Loading, Failed, NotStarted} {
		h, set := lawTrio(t, "")
		h.Body.Sides[1].State = state
		_, err := new(Binder).planSelect(Bind(h, set), "B", false)
		assert.True(t, fault.Is(err, fault.NotEligible), state)
	}
}

func TestRunnersUpAreFavouritesFirstAndNeverRejects(t *testing.T) {
	record := Record{Sides: []Side{
		{Letter: "A", State: Ready}, {Letter: "B", State: Ready}, {Letter: "C", State: Ready, Rejected: true},
		{Letter: "D", State: Failed}, {Letter: "E", State: Ready, Favourite: true}, {Letter: "F", State: Ready, Discarded: true},
	}}
	assert.Empty(t, record.RunnersUp())
	record.Winner = "B"
	assert.Equal(t, []Letter{"E", "A"}, record.RunnersUp())
}

func TestLettersGoOnPastZ(t *testing.T) {
	assert.Equal(t, []Letter{"A", "Z", "AA", "AZ", "BA"}, []Letter{letterAt(0), letterAt(25), letterAt(26), letterAt(51), letterAt(52)})
}
