package recovery

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
)

// knobs stands for a store in which a device's key is the value of its one parameter.
type knobs struct{ runs }

func (knobs) Parameters(device *live.Device) ([]live.Parameter, error) {
	value, err := strconv.ParseFloat(string(device.ParametersKey), 64)
	return []live.Parameter{{Name: "Cutoff", Level: live.Level{Value: value, Enabled: true}}}, err
}

// filter adds a device with a number in its epoch.
func filter(number int, cutoff float64) edit {
	return func(s *live.Set, t *live.Track) {
		key := live.Digest(fmt.Sprint(cutoff))
		t.Content.Devices = append(t.Content.Devices, live.Device{
			ID: live.DeviceID(fmt.Sprintf("device_%s_%d", s.Epoch, number)), ClassName: "AutoFilter", Name: "Auto Filter", ParametersKey: key, Digest: key,
		})
	}
}

func TestALostValueGoesOnlyToTheDeviceThatHadIt(t *testing.T) {
	const before, after = "aaaaaaaaaaaa", "bbbbbbbbbbbb"
	for name, c := range map[string]struct {
		lost, since []edit
		want        string
	}{
		"the only one":           {[]edit{filter(1, 0.2)}, []edit{filter(1, 1)}, "value "},
		"a new one after it":     {[]edit{filter(1, 0.2)}, []edit{filter(1, 1), filter(2, 1)}, "value "},
		"a new one before it":    {[]edit{filter(1, 0.2)}, []edit{filter(2, 1), filter(1, 1)}, "by_hand target_unproved"},
		"a new one in its place": {[]edit{filter(1, 0.2)}, []edit{filter(2, 1)}, "by_hand target_unproved"},
		"a lost one before it":   {[]edit{filter(2, 0.5), filter(1, 0.2)}, []edit{filter(1, 1)}, "by_hand target_unproved"},
	} {
		source := crash(opened(before, c.lost...), opened(after, filter(1, 1)), opened(after, c.since...))
		source.Contents = knobs{}
		assert.Contains(t, ways(source)[0], " "+c.want, name)
	}
}

func TestALostValueIsNotPutOverOneThatWasMovedAwayAndBack(t *testing.T) {
	for name, c := range map[string]struct {
		saved, now float64
		want       string
	}{
		"never moved":           {0.85, 0.85, "volume value "},
		"saved, and then reset": {0.6, 0.85, "volume by_hand changed_since"},
		"moved by a hair":       {0.85, 0.8497, "volume by_hand changed_since"},
		"recovered and saved":   {0.7, 0.85, "volume value "},
	} {
		source := crash(opened("a", fader(0.7)), opened("b"), opened("c", fader(c.now)))
		source.Saves = slices.Values([]*live.Set{opened("b", fader(c.saved))})
		assert.Equal(t, []string{c.want}, ways(source), name)
	}
}

func TestALostClipDoesNotGiveItsNameToAnotherInItsSlot(t *testing.T) {
	own := opened("b", with(clipOf("Mine", 2, 3)))
	assert.Equal(t, []string{"Hook beside "}, ways(crash(opened("a", with(clipOf("Hook", 2, 9))), own, own)))
	assert.Contains(t, ways(crash(opened("a", with(clipOf("Hook", 2, 3))), own, own))[0], " value ")
}

func TestTheNameOfALostClipIsNoOutsideEdit(t *testing.T) {
	now := opened("b")
	source := crash(opened("a", with(clipOf("Hook", 0, 9))), now, now)
	var entries []ledger.Entry
	for _, c := range source.compare(now).changes {
		entries = append(entries, ledger.Entry{Change: c})
	}
	assert.Len(t, entries, 2)
	assert.Empty(t, offerOf(source).WithoutLosses(entries))
}

func TestLostWarpMarkersAreOfferedThoughNoFileShowsThemAsLiveDoes(t *testing.T) {
	take := func(markers ...[2]float64) edit {
		return with(live.Clip{ID: "Take", Name: "Take", Slot: new(1), Audio: &live.AudioClip{Path: "take.wav", Warping: true, WarpMarkers: markers}})
	}
	now := opened("b", take())
	source := crash(opened("a", take([2]float64{1, 0.6})), now, now)
	source.File, source.FileExists = opened("saved", take([2]float64{1, 0.6})), func(string) bool { return true }
	assert.Len(t, ways(source), 1)
}

func TestAKnobIsSetBackOnlyFromAValueThatIsKnownNotToBeAnEdit(t *testing.T) {
	edited := func(_ *live.Set, t *live.Track) { t.Content.Unedited = false }
	frozen := func(_ *live.Set, t *live.Track) { t.Frozen = true }
	lost, other := filter(1, 0.2), filter(1, 1)
	for name, c := range map[string]struct {
		saved, reopened []edit
		want            []string
	}{
		"nothing edited since reopening":       {nil, []edit{other}, []string{"value "}},
		"something edited since":               {nil, []edit{other, edited}, []string{"by_hand may_be_edit"}},
		"but the save was seen with it":        {[]edit{other}, []edit{other, edited}, []string{"value "}},
		"it was as opened at the crash":        {[]edit{lost}, []edit{other, edited}, nil},
		"turned before the first sight":        {[]edit{lost, edited}, []edit{other}, []string{"value "}},
		"turned before one first sight of two": {[]edit{lost, edited}, []edit{other, edited}, []string{"by_hand may_be_edit"}},
		"frozen since":                         {[]edit{other}, []edit{other, frozen}, []string{"by_hand frozen"}},
	} {
		now := opened("bbbbbbbbbbbb", c.reopened...)
		source := crash(opened("aaaaaaaaaaaa", lost, edited), now, now)
		if source.Contents = (knobs{}); c.saved != nil {
			source.Saved = opened("aaaaaaaaaaaa", c.saved...)
		}
		items, _ := source.Items()
		var found []string
		for _, item := range items {
			if item.Kind == Value {
				found = append(found, fmt.Sprint(item.Way, " ", item.Reason))
			}
		}
		assert.Equal(t, c.want, found, name)
	}
}

func TestAValueThatCannotBeComparedNowIsNotBack(t *testing.T) {
	const before, after = "aaaaaaaaaaaa", "bbbbbbbbbbbb"
	knob, faster := filter(1, 1), func(s *live.Set, _ *live.Track) { s.Song.Tempo = 140 }
	for name, c := range map[string]struct{ lost, since []edit }{
		"an automated fader": {[]edit{knob, fader(0.7)}, []edit{knob, func(_ *live.Set, t *live.Track) { t.Content.Mixer.Volume.Automated = true }}},
		"a mapped fader":     {[]edit{knob, fader(0.7)}, []edit{knob, func(_ *live.Set, t *live.Track) { t.Content.Mixer.Volume.Enabled = false }}},
		"an automated tempo": {[]edit{knob, faster}, []edit{knob, func(s *live.Set, _ *live.Track) { s.Song.TempoAutomated = true }}},
		"a deleted device":   {[]edit{filter(1, 0.2)}, nil},
	} {
		source := crash(opened(before, c.lost...), opened(after, knob), opened(after, c.since...))
		source.Contents = knobs{}
		items, back := source.Items()
		if assert.Len(t, items, 1, name) {
			assert.Equal(t, []any{NotComparable, 0}, []any{items[0].Reason, len(back)}, name)
		}
		source.Now = opened(after, c.lost...)
		assert.Empty(t, ways(source), name)
	}
}
