package controller

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live"
)

// afternoon has A, B and G in the running. Its numbers are A B C E F G, as D was discarded.
func afternoon(heard string) *api.Comparison {
	made := &api.Comparison{
		ComparisonID: "one", Original: api.Side{Letter: "A", State: "ready"},
		Alternatives: []api.Side{
			{Letter: "B", State: "ready"},
			{Letter: "C", State: "ready", Rejected: true},
			{Letter: "D", State: "ready", Missing: true, Discarded: true},
			{Letter: "E", State: "failed"},
			{Letter: "F", State: "ready", Missing: true},
			{Letter: "G", State: "ready", Favourite: true},
		},
	}
	if heard != "" {
		made.Selected = &heard
	}
	return made
}

// inAfternoon is the daemon's own rule, on the sides of afternoon.
func inAfternoon(from string, direction int) string {
	var view comparison.View
	for _, each := range afternoon("").Numbered() {
		side := comparison.SideView{Side: &comparison.Side{Letter: comparison.Letter(each.Letter), State: comparison.State(each.State), Rejected: each.Rejected}}
		if !each.Missing {
			side.Track = &live.Track{}
		}
		view.Sides = append(view.Sides, side)
	}
	return string(view.Neighbour(comparison.Letter(from), direction))
}

// presses reads actions, with "release" for the end of a hold.
func presses(actions string) (all []press) {
	for action := range strings.FieldsSeq(actions) {
		all = append(all, press{action: strings.Replace(action, "release", hold, 1), down: action != "release"})
	}
	return all
}

func TestPressesMeanTheSameHoweverFastTheyCome(t *testing.T) {
	for _, c := range []struct{ heard, actions, ends string }{
		{"A", "next", "B"},
		{"A", "next next", "G"},
		{"A", "next next next", "A"},
		{"A", "previous", "G"},
		{"C", "previous", "B"},
		{"", "next", "A"},
		{"", "previous", "G"},
		{"B", "1", "A"},
		{"A", "3", "C"},
		{"A", "6", "G"},
		{"B", "4 5 7 8", "B"},
		{"G", "hold", "A"},
		{"G", "hold release", "G"},
		{"G", "hold hold release", "G"},
		{"G", "release", "G"},
		{"G", "hold 2 release", "B"},
		{"G", "hold 1 release", "A"},
		{"B", "hold next release", "G"},
		{"", "hold release", "A"},
	} {
		for _, atOnce := range []int{1, 2, 8} {
			var p player
			heard := c.heard
			for batch := range slices.Chunk(presses(c.actions), atOnce) {
				choice, _ := p.play(afternoon(heard), inAfternoon, batch)
				heard = cmp.Or(choice, heard)
			}
			assert.Equal(t, c.ends, heard, "%+v, %d at once", c, atOnce)
		}
	}
}

func TestAReleaseYieldsToWhatHappenedDuringTheHold(t *testing.T) {
	other := afternoon("A")
	other.ComparisonID = "two"
	for _, now := range []*api.Comparison{afternoon("B"), other} {
		var p player
		p.play(afternoon("G"), inAfternoon, presses("hold"))
		choice, _ := p.play(now, inAfternoon, presses("release"))
		assert.Empty(t, choice)
	}
}

func TestFavouriteMarksWhatWasHeardWhenItWasPressed(t *testing.T) {
	choice, favourites := new(player).play(afternoon(""), inAfternoon, presses("favourite 2 favourite favourite next"))
	assert.Equal(t, "G", choice)
	assert.Equal(t, []string{"B"}, favourites)
}

func TestTheLitPadIsTheOneThatChoosesWhatIsHeard(t *testing.T) {
	assert.Equal(t, map[string]bool{"6": true, favourite: true}, litActions(afternoon("G")))
	assert.Empty(t, litActions(afternoon("")))
}

func TestOneGestureIsOnePress(t *testing.T) {
	for want, messages := range map[string][][3]byte{
		"down up down up": {{0x90, 36, 1}, {0x90, 36, 0}, {0x90, 36, 127}, {0x80, 36, 64}},
		"down up":         {{0xb0, 64, 20}, {0xb0, 64, 127}, {0xb0, 64, 127}, {0xb0, 64, 60}, {0xb0, 64, 0}},
		"down down":       {{0xb0, 20, 127}, {0xb0, 20, 127}},
		"":                {{0xe0, 0, 64}, {0xa0, 36, 9}, {0, 0, 0}, {0xf0, 1, 0xf7}},
	} {
		var got []string
		values := decoder{}
		for _, message := range messages {
			if _, down, ok := values.decode(message); ok {
				got = append(got, map[bool]string{true: "down", false: "up"}[down])
			}
		}
		assert.Equal(t, want, strings.Join(got, " "))
	}
}
