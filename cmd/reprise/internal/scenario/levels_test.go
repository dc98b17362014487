package scenario

import (
	endian "encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// levelled is a comparison of the Bass with copies that differ from it in level alone.
type levelled struct {
	*rig
	id    string
	match api.MatchLevelsInput
}

// startLevels makes a copy of the Bass for each offset, called "Take B" and so on, whose instrument is that many dB louder.
// The clips loop over four beats, and none is playing. Its match solos them in turn.
func startLevels(t *testing.T, quirks []string, offsets ...float64) levelled {
	t.Helper()
	r := start(t, quirks...)
	r.live.ByHand("song.tempo = 480\ntrack('Bass').clip_slots[0].clip.loop_end = 4.0")
	return r.compareOffsets(offsets...)
}

func (r *rig) compareOffsets(offsets ...float64) levelled {
	r.t.Helper()
	in := api.AdoptComparisonInput{Original: r.part("Bass")}
	for i, offset := range offsets {
		name := fmt.Sprintf("Take %c", 'B'+i)
		r.live.ByHand(fmt.Sprintf("song.duplicate_track(index('Bass'))\nt = song.tracks[index('Bass') + 1]\nt.name = %q\nt.mute = True\n"+
			"ui.change_hidden_state(t.devices[0], %g)\nt.devices[0]._node.put('tone', track('Bass').devices[0]._node.tone)", name, offset))
		in.Alternatives = append(in.Alternatives, r.part(name))
	}
	id := do(r, api.AdoptInstrumentComparison, in).Comparison.ComparisonID
	return levelled{r, id, api.MatchLevelsInput{ComparisonID: id, Method: "solo"}}
}

// loop has the drums and every side play.
func (l levelled) loop() levelled {
	l.t.Helper()
	l.live.ByHand("song.scenes[0].fire()")
	l.live.Until("all(t.playing_slot_index == 0 for t in song.tracks if not t.is_foldable) and not song.scenes[0].is_triggered")
	return l
}

func (l levelled) now() *api.Comparison {
	l.t.Helper()
	return call(l.rig, api.GetInstrumentComparison, api.GetComparisonInput{ComparisonID: l.id}).Comparison
}

func (l levelled) matched() *api.Comparison {
	l.t.Helper()
	do(l.rig, api.MatchComparisonLevels, l.match)
	return l.now()
}

// failed confirms a match, which must end as partial, and returns why.
func (l levelled) failed(meanwhile func()) *api.Fault {
	l.t.Helper()
	p := plan(l.rig, api.MatchComparisonLevels, l.match)
	p.walkAway()
	l.until("the operation", func() bool {
		_, err := try(l.rig, api.GetOperation, api.GetOperationInput{OperationID: p.id})
		return err == nil
	})
	meanwhile()
	operation := l.settled(p.id)
	require.Equal(l.t, api.Partial, operation.Outcome)
	return operation.Error
}

const mixer = "repr([[t.name, t.mute, t.solo, t.can_be_armed and t.arm, round(t.mixer_device.volume.value, 5)] " +
	"for t in (*song.tracks, *song.return_tracks)])"

// mix returns every track with its switches and its fader.
func (r *rig) mix() (mix string) {
	r.t.Helper()
	r.live.SeeInto(mixer, &mix)
	return mix
}

func (r *rig) mixReturnsTo(mix string) {
	r.t.Helper()
	r.live.Until(fmt.Sprintf("%s == %q", mixer, mix))
}

func (r *rig) faderDB(track string) (level float64) {
	r.t.Helper()
	r.live.SeeInto(fmt.Sprintf("40 * track(%q).mixer_device.volume.value - 34", track), &level)
	return level
}

type audioReply struct {
	StatusCode int
	Header     http.Header
}

// fetchAudio asks the daemon for an audio id, as the panel does.
func (r *rig) fetchAudio(id string) (audioReply, []byte) {
	r.t.Helper()
	var address struct{ URL, Token string }
	text, err := os.ReadFile(filepath.Join(r.home, "daemon.json"))
	require.NoError(r.t, err)
	require.NoError(r.t, json.Unmarshal(text, &address))
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodGet, strings.TrimSuffix(address.URL, "/")+"/v1/audio/"+id, nil)
	require.NoError(r.t, err)
	request.Header.Set("Authorization", "Bearer "+address.Token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(r.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(r.t, err)
	return audioReply{response.StatusCode, response.Header}, body
}

// samplesOf decodes a 24-bit or a float WAV whose data comes last.
func samplesOf(wav []byte) (samples []float64) {
	width := int(endian.LittleEndian.Uint16(wav[strings.Index(string(wav), "fmt ")+22:])) / 8
	for value := range slices.Chunk(wav[strings.Index(string(wav), "data")+8:], width) {
		if width == 4 {
			samples = append(samples, float64(math.Float32frombits(endian.LittleEndian.Uint32(value))))
		} else {
			samples = append(samples, float64(int32(endian.LittleEndian.Uint32(append([]byte{0}, value...))))/(1<<31))
		}
	}
	return samples
}

// residue returns, in dB, what is left of a when b is taken from it.
func residue(a, b []float64, gainA, gainB float64) float64 {
	var left, whole float64
	for i := range a {
		x, y := a[i]*math.Pow(10, gainA/20), b[i]*math.Pow(10, gainB/20)
		left, whole = left+(x-y)*(x-y), whole+x*x
	}
	return 10 * math.Log10(left/whole)
}

// assertTakesNull proves that the takes of one sound at several levels are aligned, alone and matched: trimmed, they cancel.
func (l levelled) assertTakesNull(c *api.Comparison) {
	l.t.Helper()
	var first []float64
	for i, take := range c.Takes {
		_, wav := l.fetchAudio(take.AudioID)
		samples := samplesOf(wav)
		if i == 0 {
			first = samples
			assert.Greater(l.t, slices.Max(samples[:400]), 0.001, "a take begins on the loop's first note")
		}
		require.Len(l.t, samples, len(first))
		assert.Less(l.t, residue(first, samples, float64(*c.Takes[0].TrimDb), float64(*take.TrimDb)), -40.0, take.Letter)
	}
}

func (l levelled) assertFaders(levels ...float64) {
	l.t.Helper()
	for i, level := range levels {
		name := fmt.Sprintf("Take %c", 'A'+i)
		if i == 0 {
			name = "Bass"
		}
		assert.InDelta(l.t, level, l.faderDB(name), 0.06, name)
	}
}

func TestLouderSidesAreTurnedDownToTheQuietestAndBackOnRequest(t *testing.T) {
	l := startLevels(t, []string{"implicit-arm", "armed-tracks-record"}, 4, -3).loop()
	l.live.ByHand("track('Drums').solo = True\nsong.return_tracks[0].solo = True\ntrack('Chords').arm = True")
	before := l.mix()
	assert.Contains(t, refused(l.rig, api.CodeNotEligible, api.MatchComparisonLevels, l.match).Message, "disarmOthers")
	l.match.DisarmOthers = true

	c := l.matched()
	l.assertFaders(-3, -7, 0)
	l.assertTakesNull(c)
	assert.Equal(t, "matched", c.Levels.State)
	assert.InDelta(t, -7, float64(*c.Alternatives[0].TrimDb), 0.06)
	assert.InDelta(t, 7, *c.Takes[1].SubDbfs-*c.Takes[2].SubDbfs, 0.1)
	assert.InDelta(t, 7, *c.Takes[1].TruePeakDbtp-*c.Takes[2].TruePeakDbtp, 0.1)
	assert.True(t, call(l.rig, api.MatchComparisonLevels, l.match).AlreadyPresent)
	assert.Empty(t, call(l.rig, api.GetChanges, api.GetChangesInput{Since: l.id}).Changes, "a trim is nobody's edit")

	l.match.Again = true
	again := l.matched()
	l.assertFaders(-3, -7, 0)
	l.assertTakesNull(again)
	assert.InDelta(t, *c.Levels.TargetLUFS, *again.Levels.TargetLUFS, 0.05, "matching again does not ratchet down")
	assert.NoFileExists(t, c.Takes[0].Retained.Path)

	remove := api.MatchLevelsInput{ComparisonID: l.id, Remove: true}
	do(l.rig, api.MatchComparisonLevels, remove)
	assert.Equal(t, before, l.mix())
	assert.Equal(t, "removed", l.now().Levels.State)
	assert.Len(t, l.now().Takes, 3)
	assert.True(t, call(l.rig, api.MatchComparisonLevels, remove).AlreadyPresent)
}

func TestAFaderThatTheProducerMovesIsTheirs(t *testing.T) {
	l := startLevels(t, nil, 4, -3).loop()
	l.matched()
	l.live.ByHand("track('Bass').mixer_device.volume.value = 0.8")
	c := l.now()
	assert.Equal(t, "stale", c.Levels.State)
	require.Len(t, c.Fairness, 1)
	assert.Equal(t, [2]string{"levels_stale", "A"}, [2]string{c.Fairness[0].Kind, c.Fairness[0].Letter})
	assert.Nil(t, c.Original.TrimDb)

	finish := plan(l.rig, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: l.id, Choice: "B", Finish: true})
	assert.Contains(t, strings.Join(finish.Warnings, " "), "stays turned down by 7.0 dB")
	assert.Len(t, finish.applied().Comparison.Takes, 3)
	remove := plan(l.rig, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: l.id, Remove: true})
	assert.Contains(t, strings.Join(remove.Warnings, " "), "left alone")
	remove.applied()
	l.assertFaders(-2, 0, 0)
}

func TestAStoppedLivePlaysOnlyForTheTakes(t *testing.T) {
	l := startLevels(t, []string{"count-in", "pre-roll", "late-header", "length-grows-while-recording", "path-empty-while-recording",
		"clip-while-triggered", "track-template", "take-48k", "slow-ticks", "arm-follows-selection"}, -12)
	l.match.DisarmOthers = true
	c := l.matched()
	l.assertTakesNull(c)
	l.assertFaders(-12, 0)
	assert.Contains(t, strings.Join(c.Levels.Warnings, " "), "drags")
	l.live.Until("not song.is_playing and all(t.playing_slot_index < 0 for t in song.tracks) and len(song.tracks) == 4")
}

func TestAnArrangementPartIsMatchedOverTheSongsLoop(t *testing.T) {
	r := start(t, "solo-overrides-mute", "take-aiff", "live-11")
	r.live.ByHand("song.tempo = 480\nt = track('Bass')\nt.duplicate_clip_to_arrangement(t.clip_slots[0].clip, 16.0)\n" +
		"t.clip_slots[0].delete_clip()\nt.clip_slots[1].delete_clip()")
	l := r.compareOffsets(5)
	l.live.ByHand("ui.group('Take B', 'Bass').mute = True")
	do(r, api.Play, api.PlayInput{ComparisonID: l.id, Loop: true})
	before := l.mix()
	l.assertTakesNull(l.matched())
	l.assertFaders(0, -5)
	do(r, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: l.id, Remove: true})
	assert.Equal(t, before, l.mix())
}

func TestWhatCannotBeMatchedIsRefused(t *testing.T) {
	l := startLevels(t, []string{"lite"}, -200).loop()
	before := l.mix()
	assert.Contains(t, l.failed(func() {}).Message, `the take of B ("Take B") is silent`)
	assert.Equal(t, before, l.mix())
	assert.Nil(t, l.now().Levels)

	// Live hides a lane while a Session clip plays.
	l.live.ByHand("song.stop_all_clips(False)\nsong.back_to_arranger = False")
	l.live.Until("track('Take B').playing_slot_index == -1")
	for _, each := range []struct{ do, undo, says string }{
		{"ui.automate(track('Take B').mixer_device.volume)", "ui.automate(track('Take B').mixer_device.volume, False)", "automated"},
		{"track('Take B').mixer_device.volume.value = 0.0", "song.undo()", "is silent"},
		{"track('Take B').clip_slots[0].clip.loop_end = 2.0", "track('Take B').clip_slots[0].clip.loop_end = 4.0", "not as long"},
		{"[song.create_audio_track(-1) for _ in range(4)]", "pass", "Live Lite"},
	} {
		l.live.ByHand("track('Take B').mixer_device.volume.value = 0.85\n" + each.do)
		assert.Contains(t, refused(l.rig, api.CodeNotEligible, api.MatchComparisonLevels, l.match).Message, each.says)
		l.live.ByHand(each.undo)
	}
}

func TestLockedTakesAreCompletedOnceTheSetHasBeenReopened(t *testing.T) {
	l := startLevels(t, []string{"locked-takes"}, 6).loop()
	before := l.mix()
	assert.Contains(t, l.failed(func() {}).Message, "cannot be read yet")
	assert.Equal(t, before, l.mix())
	assert.Equal(t, "pending", l.now().Levels.State)
	assert.Contains(t, refused(l.rig, api.CodeNotEligible, api.MatchComparisonLevels, l.match).Message, "open it again")

	l.live.Command("save " + l.path("song.set"))
	l.live.Command("open " + l.path("song.set"))
	l.restartDaemon()
	l.connected()
	l.live.ByHand("track('Take B').mixer_device.panning.value = 0.5")
	assert.Contains(t, plan(l.rig, api.MatchComparisonLevels, l.match).Summary, "recording each alone", "takes of another sound are of no use")
	l.live.ByHand("track('Take B').mixer_device.panning.value = 0.0")
	completion := plan(l.rig, api.MatchComparisonLevels, l.match)
	assert.Len(t, completion.Steps, 2)
	completion.applied()
	l.assertFaders(0, -6)
	l.assertTakesNull(l.now())
}
