package section

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	epoch                = "0123456789ab"
	verse, chorus, empty = "scene_" + epoch + "_1", "scene_" + epoch + "_2", "scene_" + epoch + "_3"
	intro, drop, outro   = "locator_" + epoch + "_4", "locator_" + epoch + "_5", "locator_" + epoch + "_6"
)

func demo() *live.Set {
	return &live.Set{
		Epoch: epoch,
		Song: live.Song{
			Tempo: 120, Numerator: 3, Denominator: 4, Quantization: live.OnBar, LengthBeats: 232, LoopLengthBeats: 16,
			SceneList: []live.Scene{
				{ID: verse, Settings: live.Settings{live.SceneTempo: -1}}, {ID: chorus, Name: "Chorus", Settings: live.Settings{live.SceneTempo: 90}}, {ID: empty},
			},
			Locators: []live.Locator{{ID: intro, Name: "Intro"}, {ID: drop, Name: "Drop", Beats: 10}},
		},
		Tracks: []live.Track{
			{ID: "bass", Name: "Bass", Kind: live.MIDITrack, PlayingSlot: new(-1), Clips: []live.Clip{
				{ID: "a", Slot: new(0), LengthBeats: 4}, {ID: "b", Slot: new(1), LengthBeats: 8}, {ID: "c", StartBeats: 10, EndBeats: 42},
			}},
			{ID: "keys", Name: "Keys", Kind: live.MIDITrack, PlayingSlot: new(-1), Clips: []live.Clip{{ID: "d", Slot: new(1), LengthBeats: 16}}},
		},
	}
}

func find(t *testing.T, set *live.Set, id string) Section {
	found, err := Find(set, Request{ID: id})
	require.NoError(t, err)
	return found
}

func TestALocatorLastsUntilTheNextOrTheLastClip(t *testing.T) {
	set := demo()
	assert.Equal(t, `"Intro" (beats 0 to 10)`, find(t, set, intro).String())
	assert.Equal(t, `"Drop" (beats 10 to 42)`, find(t, set, drop).String())
	assert.Empty(t, find(t, set, intro).Tracks(set), "a clip that begins where a section ends is not in it")

	set.Song.Locators = append(set.Song.Locators, live.Locator{ID: outro, Beats: 60})
	assert.Equal(t, "beats 60 to 72", find(t, set, outro).String())
}

func TestASceneIsAsLongAsItsLongestClipAndHasItsOwnTempo(t *testing.T) {
	assert.Equal(t, Section{ID: verse, Slot: new(0), Beats: 4, Tempo: 120}, find(t, demo(), verse))
	assert.Equal(t, Section{ID: chorus, Name: "Chorus", Slot: new(1), Beats: 16, Tempo: 90}, find(t, demo(), chorus))

	unwarped := demo()
	unwarped.Tracks[1].Clips[0].Audio = &live.AudioClip{}
	assert.Equal(t, live.Beats(24), find(t, unwarped, chorus).Beats)
}

func TestWhatNamesNoSectionIsRefusedByItsField(t *testing.T) {
	for _, each := range []struct {
		request Request
		code    fault.Code
		field   string
	}{
		{Request{ID: "Chorus"}, fault.NotFound, "sectionId"},
		{Request{ID: "clip_" + epoch + "_1"}, fault.InvalidArgument, "sectionId"},
		{Request{ID: outro}, fault.StaleID, "sectionId"},
		{Request{ID: empty}, fault.NotEligible, "sectionId"},
		{Request{ID: verse, StartBeats: new(0.0)}, fault.InvalidArgument, "sectionId"},
		{Request{StartBeats: new(0.0)}, fault.InvalidArgument, "endBeats"},
		{Request{EndBeats: new(4.0)}, fault.InvalidArgument, "startBeats"},
		{Request{StartBeats: new(math.NaN()), EndBeats: new(4.0)}, fault.InvalidArgument, "startBeats"},
		{Request{StartBeats: new(4.0), EndBeats: new(4.0)}, fault.InvalidArgument, "endBeats"},
		{Request{StartBeats: new(4.0), EndBeats: new(233.0)}, fault.InvalidArgument, "endBeats"},
	} {
		_, err := Find(demo(), each.request)
		var refusal *fault.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, []any{each.code, each.field}, []any{refusal.Code, refusal.Field}, refusal.Message)
		assert.Equal(t, 1, strings.Count(refusal.Message, each.field+": "), refusal.Message)
	}
}

func TestATakeOfASceneWaitsForTheScenesBoundary(t *testing.T) {
	set := demo()
	set.Song.Playing, set.Tracks[0].Clips[1].Playing = true, true
	set.Tracks[1].Clips[0].Settings = live.Settings{live.LaunchQuantization: 1}
	start := find(t, set, chorus).Start(set, Options{})
	assert.Equal(t, []live.Step{live.FireScene(chorus)}, start.Steps)
	assert.Equal(t, live.OnBar, start.On)
	assert.Equal(t, live.FactOf(live.ClipID("b"), live.FactToggles), start.Guards[1].Fact)
	require.Len(t, start.Warnings, 2)
	assert.Contains(t, start.Warnings[0], `"Keys" has a launch quantization`)
	assert.Contains(t, start.Warnings[1], "from 120 to 90 BPM")
}

func TestPlayingJumpsButATakeRestartsUnderItsLease(t *testing.T) {
	set := demo()
	set.Song.Playing, set.Song.Loop = true, true
	found, first := find(t, set, drop), live.Beats(10)
	assert.Equal(t, []live.Step{live.Put(live.OfSong(live.FactPosition), first)}, found.Start(set, Options{}).Steps)
	assert.Len(t, found.LoopWarning(set.Song, Options{}), 1)

	start := found.Start(set, Options{Lease: "lease"})
	assert.Equal(t, []live.Step{
		live.Put(live.OfSong(live.FactLoop), false).Under("lease"), live.Put(live.OfSong(live.FactStartTime), first).Under("lease"), live.StartPlaying(),
	}, start.Steps)
	assert.Equal(t, live.Unquantized, start.On)
}

func TestTheArrangementIsTakenBackFromTheSessionAndStartsOffTheBarLine(t *testing.T) {
	set := demo()
	set.Tracks[1].PlayingSlot = new(1)
	start := find(t, set, drop).Start(set, Options{})
	assert.Equal(t, []live.Step{
		live.Put(live.OfSong(live.FactBackToArranger), false), live.Put(live.OfSong(live.FactStartTime), live.Beats(10)),
		live.StartPlaying(), live.Put(live.OfSong(live.FactPosition), live.Beats(10)),
	}, start.Steps)
	assert.Contains(t, start.Warnings[0], `"Keys"`)
}

func TestASectionIsPlayingOnlyAsItWasAskedFor(t *testing.T) {
	set := demo()
	set.Song.Playing, set.Song.PositionBeats = true, 10
	assert.True(t, find(t, set, drop).Playing(set, Options{}))
	assert.False(t, find(t, set, drop).Playing(set, Options{Loop: true}))
	assert.False(t, find(t, set, intro).Playing(set, Options{}))
	set.Tracks[0].PlayingSlot = new(-2)
	assert.False(t, find(t, set, drop).Playing(set, Options{}))
}
