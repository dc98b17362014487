package comparison

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/comparison/internal/fixture"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const firstEpoch, laterEpoch = fixture.First, fixture.Later

var lawSet = fixture.Set

func lawSurvey(set *live.Set, open ...*View) *survey {
	return &survey{set: set, contents: fixture.Contents{}, open: open}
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
	o, err := lawSurvey(set).adoption("old", lawParts(set, 0, 1, 2), "", nil)
	require.NoError(t, err)
	o.View.Body.Sides[1].Made, o.View.Body.Sides[2].Made, o.View.Body.Sides[2].Favourite = true, true, true
	return o.View.Handle, set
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
	assert.NotEqual(t, live.Tag("b"), lawSurvey(set, v).tagFor(&set.Tracks[2]))
	assert.Equal(t, "A:Bass C:Cold", lawBinding(Bind(v.Handle, lawSet(laterEpoch, "/song", "set", "Bass=a", "Cold=c", "Twin=b"))))
}

func TestADiscardedSideWhoseTrackComesBackIsASideAgain(t *testing.T) {
	h, set := lawTrio(t, "/song")
	h.Body.Sides[1].Discard()
	assert.Equal(t, "A:Bass C:Cold", lawBinding(Bind(h, set)), "a reading from before the discard")
	reopened := lawSet(laterEpoch, "/song", "set", "Bass=a", "Warm=b", "Cold=c")
	reopened.At = h.Body.Sides[1].DiscardedAt.Add(time.Second)
	assert.Equal(t, map[Letter]bool{"A": true, "B": true, "C": false}, Bind(h, reopened).Only("C"))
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
		"a pick over a tag":     {"/song", lawSet(laterEpoch, "/moved", "set", "Bass=a", "X=b", "Y=c", "Mine"), []int{0, 3, 2}, "A:Bass B:Mine C:Y", []bool{false, false, true}},
		"one of two rivals":     {"/song", lawSet(laterEpoch, "/song", "set", "Bass=a", "Warm=b", "Cold=c", "Twin=c"), []int{0, 3}, "A:Bass B:Warm C:Twin", []bool{false, true, false}},
		"neither of two rivals": {"/song", lawSet(laterEpoch, "/song", "set", "Bass=a", "Warm=b", "Cold=c", "Twin=c"), []int{0, 1}, "A:Bass B:Warm", []bool{false, true, true}},
	} {
		h, _ := lawTrio(t, c.madeAt)
		o, err := lawSurvey(c.open, Bind(h, c.open)).adoption("new", lawParts(c.open, c.parts...), h.ID, nil)
		require.NoError(t, err, name)
		assert.Equal(t, Attached, o.View.Status, name)
		assert.Equal(t, c.binding, lawBinding(o.View), name)
		assert.True(t, o.View.Side("C").Favourite, name)
		for i, side := range o.View.Sides {
			assert.Equal(t, c.made[i], side.Made, "%s: %s", name, side.Letter)
		}
		for _, step := range adoptWrite(o.View).Steps {
			assert.Equal(t, live.FactTag, step.Fact, name)
		}
	}
}

func TestPicksThatTagsContradictAreRefusedUnlessTheirLettersAreGiven(t *testing.T) {
	h, _ := lawTrio(t, "/song")
	moved := lawSet(laterEpoch, "/moved", "set", "Bass=a", "X=b", "Y=c")
	adopt := func(letters ...string) (*Opening, error) {
		return lawSurvey(moved, Bind(h, moved)).adoption("new", lawParts(moved, 0, 2, 1), h.ID, letters)
	}
	_, err := adopt()
	assert.ErrorContains(t, err, `"Y", is side C by its tag`)
	o, err := adopt("b", "C")
	require.NoError(t, err)
	assert.Equal(t, "A:Bass B:Y C:X", lawBinding(o.View))
	assert.False(t, o.View.Side("B").Made, "it is not the track that Reprise made for B")
	for _, letters := range [][]string{{"B", "B"}, {"A", "B"}, {"B", "Z"}} {
		_, err = adopt(letters...)
		assert.True(t, fault.Is(err, fault.InvalidArgument), letters)
	}
}

func TestASideWhoseClipIsLostPlaysTheOneInItsPlace(t *testing.T) {
	h, _ := lawTrio(t, "/song")
	set := lawSet(laterEpoch, "/song", "set", "Bass=a", "Warm=b", "Cold=c")
	fixture.SetNotes(&set.Tracks[0], 0, "edited unseen")
	set.Tracks[1].Clips = nil
	other := fixture.AddClip(&set.Tracks[1], "Fill", "fill", new(2), 0)
	set.Tracks[2].Clips = nil
	v := Bind(h, set)
	assert.Equal(t, []*live.Clip{&set.Tracks[0].Clips[0], other, nil}, []*live.Clip{v.Sides[0].Clip, v.Sides[1].Clip, v.Sides[2].Clip})
	assert.Empty(t, v.ReadinessErrors())
}

func TestAnEarlierWinnerNeverSoundsUnderEverySideUnsaid(t *testing.T) {
	h, set := lawTrio(t, "/song")
	finish(h, "B")
	begin := func() *Opening {
		y := lawSurvey(set)
		y.finished = []*View{Bind(h, set)}
		o, err := y.opening("new", Part{Track: set.Tracks[0].ID}, "Again", 2)
		require.NoError(t, err)
		return o
	}
	assert.Empty(t, begin().Warnings)

	set.Tracks[1].Mute = false
	layered := begin()
	assert.Equal(t, "A:Bass", lawBinding(layered.View))
	assert.Contains(t, layered.Warnings[0].Full, "under every side")

	set.Tracks[0].Mute = true
	v := begin().View
	assert.Equal(t, "A:Bass D:Warm", lawBinding(v), "the new candidates keep the first letters")
	assert.Equal(t, map[Letter]bool{"A": false, "D": true}, v.Only("A"))
	assert.Equal(t, map[Letter]bool{"A": true, "D": false}, v.restored(true))
	assert.False(t, v.Side("D").Made)
}

func TestALostComparisonIsReattachedOnItsOwnHandle(t *testing.T) {
	h, _ := lawTrio(t, "/song")
	h.CreatedAt = time.Unix(1, 0)
	bare := lawSet(laterEpoch, "/song", "", "Bass")
	v, err := lawSurvey(bare, Bind(h, bare)).reattached(h.ID, Part{Track: bare.Tracks[0].ID})
	require.NoError(t, err)
	assert.Equal(t, []any{h.ID, h.CreatedAt, Attached, "A:Bass", true}, []any{v.ID, v.CreatedAt, v.Status, lawBinding(v), v.Untagged()})
	assert.True(t, v.Side("C").Missing && v.Side("C").Favourite)
}

func TestARemarkCanBeRewordedAndDeleted(t *testing.T) {
	h, _ := lawTrio(t, "")
	for _, text := range []string{"woody", "thin"} {
		require.NoError(t, annotate(h, Opinion{Letter: "B", Remark: text}))
	}
	first, second := h.Body.Sides[1].Remarks[0].ID, h.Body.Sides[1].Remarks[1].ID
	require.NoError(t, annotate(h, Opinion{RemarkID: second, Remark: "lean"}))
	for range 2 {
		require.NoError(t, annotate(h, Opinion{RemarkID: first, Delete: true}))
	}
	require.Len(t, h.Body.Sides[1].Remarks, 1)
	assert.Equal(t, "lean", h.Body.Sides[1].Remarks[0].Text)
	assert.True(t, fault.Is(annotate(h, Opinion{RemarkID: first, Remark: "back"}), fault.NotFound))
	assert.True(t, fault.Is(annotate(h, Opinion{RemarkID: second}), fault.InvalidArgument))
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
