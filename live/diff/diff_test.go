package diff

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
)

// shelf holds notes and parameters by key.
type shelf map[live.Digest]any

func fetch[T any](s shelf, key live.Digest) (T, error) {
	found, ok := s[key].(T)
	if !ok && key != "" {
		return found, errors.New("it was pruned")
	}
	return found, nil
}

func (s shelf) Notes(c *live.Clip) ([]live.Note, error) { return fetch[[]live.Note](s, c.NotesKey) }
func (s shelf) Parameters(d *live.Device) ([]live.Parameter, error) {
	return fetch[[]live.Parameter](s, d.ParametersKey)
}

func (s shelf) keep(content any) live.Digest {
	key := live.Digest(fmt.Sprint(content))
	s[key] = content
	return key
}

func (s shelf) clip(id live.ClipID, slot int, notes ...live.Note) live.Clip {
	key := s.keep(notes)
	return live.Clip{ID: id, Name: string(id), MIDI: true, Slot: &slot, NoteCount: len(notes), NotesKey: key, NotesDigest: key}
}

func (s shelf) synth(cutoff live.Level) live.Device {
	key := s.keep([]live.Parameter{{Name: "Cutoff", Level: cutoff}})
	return live.Device{ID: "synth", Name: "Drift", ClassName: "Drift", Type: live.Instrument, ParametersKey: key}
}

func knob(value float64) live.Level { return live.Level{Value: value, Enabled: true} }

// setOf makes a Set of MIDI tracks whose ids are their names.
func setOf(names ...string) *live.Set {
	set := &live.Set{}
	for i, name := range names {
		set.Tracks = append(set.Tracks, live.Track{
			ID: live.TrackID(name), Name: name, Kind: live.MIDITrack, Index: i, PlayingSlot: new(-1),
			Content: &live.Content{Mixer: live.Mixer{Volume: knob(0.85), Pan: knob(0)}},
		})
	}
	return set
}

func (s shelf) between(was, now *live.Set) Readings {
	return Readings{Was: Reading{was, s}, Now: Reading{now, s}}
}

func told(result Result) (messages []string) {
	for _, change := range result.Changes {
		messages = append(messages, Word(change).Message)
	}
	return messages
}

func reasons(list []Unseen) (codes []Reason) {
	for _, entry := range list {
		codes = append(codes, entry.Reason)
	}
	return codes
}

func TestOnlyTheTrackThatWasDraggedIsMoved(t *testing.T) {
	result := shelf{}.between(setOf("a", "b", "c", "d"), setOf("d", "a", "b", "c")).Sets()
	dragged := result.Where(func(c Change) bool { return !c.Shifted })
	assert.Equal(t, []string{"d: moved from position 4 to 1"}, told(Result{Changes: dragged}))
	assert.Len(t, result.Changes, 4)
}

func TestWhatIsNotDisplacedIsALongestRunInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		places := random.Perm(random.IntN(12))
		var kept []int
		for i, moved := range Displaced(places) {
			if !moved {
				kept = append(kept, places[i])
			}
		}
		runs := make([]int, len(places)+1)
		for i := range places {
			runs[i] = 1
			for j := range i {
				if places[j] < places[i] {
					runs[i] = max(runs[i], runs[j]+1)
				}
			}
		}
		require.True(t, slices.IsSorted(kept), places)
		require.Len(t, kept, slices.Max(runs), places)
	}
}

func TestATrackInDoubtIsUnseenAndNeitherAddedNorRemoved(t *testing.T) {
	r := shelf{}.between(setOf("old", "bass"), setOf("new", "sub"))
	r.Pairing = Pairing{
		Pairs:  map[live.TrackID]Match{"bass": {"sub", ByTag}},
		Doubts: map[live.TrackID]Reason{"old": Untagged, "new": MayBeEarlier},
	}
	result := r.Sets()
	assert.Equal(t, []string{"sub: renamed from bass"}, told(result))
	assert.Equal(t, ByTag, result.Changes[0].Basis)
	assert.Equal(t, []Reason{Untagged, MayBeEarlier}, reasons(result.Unseen))
}

func TestLikenessPairsOnlyTracksThatNoIdTellsApart(t *testing.T) {
	was, now := setOf("Drums", "Bass", "Pad"), setOf("Bass", "Drums", "Keys")
	for i := range now.Tracks {
		now.Tracks[i].ID += "'"
	}
	r := shelf{}.between(was, now)
	assert.Equal(t, map[live.TrackID]Match{"Drums": {"Drums'", Likely}, "Bass": {"Bass'", Likely}}, PairRest(r).Pairs)
	now.Tracks[0].ID = "Bass"
	assert.Equal(t, map[live.TrackID]Match{"Bass": {"Bass", ByID}}, PairRest(r).Pairs)
}

func TestAnEditedTrackIsNotDisplacedByACopyOfWhatItHeld(t *testing.T) {
	two, one := setOf("Copy", "Bass"), setOf("Bass")
	one.Tracks[0].ID = "alone"
	two.Tracks[0].Clips, one.Tracks[0].Clips = []live.Clip{{Name: "Verse", NoteCount: 4}}, []live.Clip{{Name: "Verse", NoteCount: 4}}
	two.Tracks[1].Clips = []live.Clip{{Name: "Verse", NoteCount: 5}}
	assert.Equal(t, map[live.TrackID]Match{"Bass": {"alone", Likely}}, PairRest(shelf{}.between(two, one)).Pairs)
	assert.Equal(t, map[live.TrackID]Match{"alone": {"Bass", Likely}}, PairRest(shelf{}.between(one, two)).Pairs)
}

func TestAnEmptyTrackIsToldFromANewOneByItsColour(t *testing.T) {
	was, now := setOf("1-MIDI"), setOf("1-MIDI", "2-MIDI")
	was.Tracks[0].ID = "earlier"
	was.Tracks[0].Content.Settings, now.Tracks[1].Content.Settings = live.Settings{live.Colour: 21}, live.Settings{live.Colour: 21}
	assert.Equal(t, Match{"2-MIDI", Likely}, PairRest(shelf{}.between(was, now)).Pairs["earlier"])

	was = setOf("1-MIDI", "2-MIDI")
	was.Tracks[0].ID, was.Tracks[1].ID, was.Tracks[1].Content.Settings = "recoloured", "earlier", live.Settings{live.Colour: 21}
	now.Tracks[0].Content.Settings = live.Settings{live.Colour: 21}
	assert.Equal(t, Match{"2-MIDI", Likely}, PairRest(shelf{}.between(was, now)).Pairs["earlier"], "a colour that two share tells nothing")
}

func TestANewUnnamedTrackIsCertainIfNoOtherHasItsContent(t *testing.T) {
	was, now := setOf("1-MIDI"), setOf("1-MIDI", "2-MIDI")
	was.Tracks[0].ID, now.Tracks[1].Content.Devices = "earlier", []live.Device{{ClassName: "Drift"}}
	r := shelf{}.between(was, now)
	r.Pairing = PairRest(r)
	assert.Equal(t, []string{"2-MIDI: new midi track at position 2"}, told(r.Sets()))
}

func TestWhichOfTwoNamesakesCameOrWentIsOnlyLikely(t *testing.T) {
	one, two := setOf("Drums"), setOf("Drums", "Drums", "Pad")
	two.Tracks[0].ID, two.Tracks[1].ID = "source", "copy"
	for want, r := range map[string]Readings{
		"Drums: new midi track at position 2, or else another like it is": shelf{}.between(one, two),
		"Drums: deleted, or else another like it is":                      shelf{}.between(two, one),
	} {
		r.Pairing = PairRest(r)
		result := r.Sets()
		require.Len(t, result.Changes, 2)
		assert.Equal(t, want, told(result)[0])
		assert.Equal(t, []Basis{Likely, ""}, []Basis{result.Changes[0].Basis, result.Changes[1].Basis})
	}
}

func TestANumberThatFollowsThePositionIsNoRename(t *testing.T) {
	for _, names := range [][2]string{{"1-MIDI", "2-MIDI"}, {"1 Kit", "2 Kit"}, {"01 Kit", "02 Kit"}, {"1-MIDI", "2-Audio"}} {
		was, now := setOf(names[0]).Tracks[0], setOf("first", names[1]).Tracks[1]
		assert.Empty(t, Tracks(nil, &was, &now).Changes, names)
	}
	was, now := setOf("1-MIDI").Tracks[0], setOf("1-Bass").Tracks[0]
	assert.Equal(t, []string{"1-Bass: renamed from 1-MIDI"}, told(Tracks(nil, &was, &now)))
}

func TestInsertingASceneIsOneChangeAndMovesNoClip(t *testing.T) {
	s := shelf{}
	song := func(listed bool, scenes string, slots ...int) *live.Set {
		set := setOf("Bass")
		for _, name := range strings.Fields(scenes) {
			if set.Song.Scenes++; listed {
				set.Song.SceneList = append(set.Song.SceneList, live.Scene{ID: live.SectionID(name), Name: name})
			}
		}
		for i, slot := range slots {
			set.Tracks[0].Clips = append(set.Tracks[0].Clips, s.clip(live.ClipID(fmt.Sprint("c", i)), slot))
		}
		return set
	}
	now := song(true, "Intro Break Verse Drop", 0, 2, 3)
	assert.Equal(t, []string{"scene 2 “Break” is new"}, told(s.between(song(true, "Intro Verse Drop", 0, 1, 2), now).Sets()))
	assert.Equal(t, []string{"number of scenes was 3, now 4"}, told(s.between(song(false, "Intro Verse Drop", 0, 1, 2), now).Sets()))
	assert.Equal(t, []string{"scene 2 “Break” was deleted"}, told(s.between(now, song(true, "Intro Verse Drop", 0, 1, 2)).Sets()))

	reopened := song(true, "Intro Verse Drop", 0, 1, 2)
	for i := range reopened.Song.SceneList {
		reopened.Song.SceneList[i].ID += "'"
		reopened.Tracks[0].Clips[i].ID += "'"
	}
	assert.Equal(t, []string{"scene 2 “Break” was deleted"}, told(s.between(now, reopened).Sets()))
	assert.Equal(t, []string{"Bass: clip “c1”: moved from scene 3 to scene 2"},
		told(s.between(now, song(true, "Intro Break Verse Drop", 0, 1, 3)).Sets()))
}

func TestASampleThatLiveMovedIntoTheProjectIsNoEdit(t *testing.T) {
	clip := func(path string) *live.Clip { return &live.Clip{Audio: &live.AudioClip{Path: path, Frames: 100}} }
	temporary := clip(`C:\Live Recordings\Temp Project\Samples\Recorded\Vox 0001.wav`)
	assert.Empty(t, Readings{}.Clips(temporary, clip(`D:\Song Project\Samples\Recorded\Vox 0001.wav`)).Changes)
	assert.Len(t, Readings{}.Clips(temporary, clip(`D:\Song Project\Samples\Recorded\Vox 0002.wav`)).Changes, 1)
	assert.Len(t, Readings{}.Clips(clip("/stems/v1/Bass.wav"), clip("/stems/v2/Bass.wav")).Changes, 1)
}

func TestWhatOneReadingLacksIsNoEdit(t *testing.T) {
	was, now := setOf("Bass"), setOf("Bass")
	now.Song.Settings, now.Song.Locators = live.Settings{live.Swing: 0.5}, []live.Locator{{Name: "Drop"}}
	now.Tracks[0].Content.Settings = live.Settings{live.CrossfaderSide: 0}
	now.Tracks[0].MuteAutomation = new(live.AutomationPlaying)
	assert.Empty(t, shelf{}.between(was, now).Sets().Changes)

	was.Song.Settings, was.Song.Locators = live.Settings{live.Swing: 0}, []live.Locator{}
	was.Tracks[0].Content.Settings = live.Settings{live.CrossfaderSide: 1}
	was.Tracks[0].MuteAutomation = new(live.NoAutomation)
	assert.Equal(t, []string{
		"swing was 0%, now 50%", "locator “Drop” at beat 0 is new", "Bass: automation of mute was added", "Bass: crossfader side was none, now A",
	}, told(shelf{}.between(was, now).Sets()))
}

func TestAFlagThatComesAndGoesWithASessionClipIsNoEdit(t *testing.T) {
	s := shelf{}
	track := func(playing int, cutoff live.Level) *live.Track {
		track := &setOf("Bass").Tracks[0]
		track.PlayingSlot, track.Content.Devices = &playing, []live.Device{s.synth(cutoff)}
		return track
	}
	moving := live.Level{Value: 0.9, Enabled: true, Automated: true}
	assert.Empty(t, Tracks(s, track(-1, knob(0.5)), track(0, moving)).Changes, "an envelope plays")
	assert.Empty(t, Tracks(s, track(-1, moving), track(0, knob(0.5))).Changes, "a lane is hidden")
	assert.Equal(t, []string{"Bass: Drift: automation of Cutoff was added"}, told(Tracks(s, track(-1, knob(0.5)), track(-1, moving))))

	overridden := live.Level{Value: 0.1, Enabled: true, Automated: true, Overridden: true}
	result := Tracks(s, track(-1, moving), track(-1, overridden))
	assert.Equal(t, []string{"Bass: Drift: Cutoff was 0.9, now 0.1"}, told(result))
	assert.True(t, result.Changes[0].OfInstrument())
	assert.Equal(t, OfDevices, result.Changes[0].Aspect())
}

func TestUncheckedNamesAllThatLiveHides(t *testing.T) {
	s := shelf{}
	track := &setOf("Bass").Tracks[0]
	track.PlayingSlot = new(0)
	track.Content.Devices = []live.Device{s.synth(live.Level{Automated: true}), {Name: "Pro-Q", ClassName: "PluginDevice"}}
	track.Clips = []live.Clip{{Name: "Riff", Slot: new(0), HasEnvelopes: true}}
	var named []string
	for _, entry := range Unchecked(s, track) {
		what, _ := entry.Words()
		named = append(named, what)
	}
	assert.Equal(t, []string{"inside of Pro-Q", "envelopes of clip “Riff”", "automation", "inside of Drift", "automation of Cutoff in Drift"}, named)
}

func TestNotesAreComparedByValueWhateverTheirOrderOrIds(t *testing.T) {
	s := shelf{}
	c, e := live.Note{ID: 1, Pitch: 60, Duration: 1, Velocity: 100}, live.Note{ID: 2, Pitch: 64, Start: 1, Duration: 1, Velocity: 100}
	was := s.clip("a", 0, c, e)
	copied := s.clip("a", 0, live.Note{ID: 7, Pitch: 64, Start: 1 + 1e-9, Duration: 1, Velocity: 100.00003}, c)
	assert.Empty(t, s.between(nil, nil).Clips(&was, &copied).Changes)

	e.Pitch = 65
	now := s.clip("a", 0, e, live.Note{ID: 3, Pitch: 67, Start: 2})
	words := Word(s.between(nil, nil).Clips(&was, &now).Changes[0])
	assert.Equal(t, "clip “a”: 1 note added, 1 note removed, 1 note changed", words.Message)
	assert.Equal(t, []string{"C3 at beat 0: removed", "E3 at beat 1: pitch was E3, now F3", "G3 at beat 2: added"}, words.Notes)

	delete(s, was.NotesKey)
	result := s.between(nil, nil).Clips(&was, &now)
	assert.Equal(t, []string{"clip “a”: notes differ"}, told(result))
	assert.Equal(t, []Reason{NotFetched}, reasons(result.Unseen))
}

func TestASendFollowsItsReturnTrack(t *testing.T) {
	song := func(sends []live.Level, returns ...string) *live.Set {
		set := setOf("Bass")
		set.Tracks[0].Content.Mixer.Sends = sends
		for _, track := range setOf(returns...).Tracks {
			track.Kind = live.ReturnTrack
			set.Tracks = append(set.Tracks, track)
		}
		return set
	}
	was := song([]live.Level{knob(0.1), knob(0.2)}, "Reverb", "Delay")
	result := shelf{}.between(was, song([]live.Level{knob(0.3)}, "Delay")).Sets()
	assert.Equal(t, []string{"Bass: send A was 0.2, now 0.3"}, told(Result{Changes: result.Where(func(c Change) bool { return c.Field == Send })}))
}

func TestRackChainsAreComparedWhereverTheyHaveMoved(t *testing.T) {
	chain := func(name string, devices ...string) live.Chain {
		c := live.Chain{Name: name, Volume: new(knob(0.85))}
		for _, device := range devices {
			c.Devices = append(c.Devices, live.Device{ID: live.DeviceID(device), Name: device, ClassName: device})
		}
		return c
	}
	kick := chain("Boom", "Simpler", "Saturator")
	kick.Mute, kick.Volume = true, new(knob(0.7))
	was := &live.Device{Name: "Kit", Chains: []live.Chain{chain("Kick", "Simpler"), chain("Snare", "Drift"), chain("Hat", "Operator")}}
	now := &live.Device{Name: "Kit", Chains: []live.Chain{chain("Hat", "Operator"), kick, chain("Clap")}}
	assert.Equal(t, []string{
		"Kit: chain Boom was called Kick", "Kit: mute of chain Boom was off, now on", "Kit: volume of chain Boom was 0.85, now 0.7",
		"Saturator was added", "Kit: chain Snare was removed", "Kit: chain Clap was added",
	}, told(Readings{}.Devices(was, now)))
}

func TestBriefCountsTheParametersThatItLeavesOut(t *testing.T) {
	change := Change{Kind: Edited, Field: Parameter, Now: Place{Device: &live.Device{Name: "Drift"}}}
	brief := Brief(slices.Repeat([]Change{change}, 40))
	require.Len(t, brief, 33)
	assert.Equal(t, "Drift: 8 more parameters differ", Word(brief[32]).Message)
	assert.Len(t, Folded(slices.Repeat([]Change{change}, 40), brief[32]), 8)
	assert.Len(t, Brief(slices.Repeat([]Change{change}, 33)), 33)
}
