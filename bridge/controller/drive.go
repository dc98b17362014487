package controller

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
)

// drive carries out presses. Those made while one is under way are worked out together, so that none falls behind.
func (c *Controller) drive(ctx context.Context) {
	var player player
	for {
		var presses []press
		select {
		case <-ctx.Done():
			return
		case first := <-c.presses:
			presses = append(presses, first)
		}
		// A number means the same whatever is heard, so it need not wait for a reading.
		comparison, neighbour, err := c.config.Port.Active(ctx, presses[0].number() == 0)
		presses = append(presses, waiting(c.presses)...)
		from := presses[len(presses)-1].from
		if err == nil && comparison == nil {
			err = api.Errorf(api.CodeNotFound, "no comparison is attached to the open Set")
		}
		if err != nil {
			c.dropped(ctx, from, err)
			continue
		}
		choice, favourites := player.play(comparison, neighbour, slices.DeleteFunc(presses, press.stale))
		if choice != "" {
			c.call(ctx, from, api.Press.Name, api.PressInput{ComparisonID: comparison.ComparisonID, Choice: choice})
		}
		for _, letter := range favourites {
			c.call(ctx, from, api.AnnotateComparison.Name,
				api.AnnotateComparisonInput{ComparisonID: comparison.ComparisonID, Letter: letter, Favourite: new(true)})
		}
		offer(c.changed, struct{}{})
	}
}

// waiting takes the presses that have come, and waits for none.
func waiting(queue <-chan press) (presses []press) {
	for len(presses) < backlog {
		select {
		case p := <-queue:
			presses = append(presses, p)
		default:
			return presses
		}
	}
	return presses
}

// player works a run of presses down to one choice. All that it remembers is where a hold returns to.
type player struct{ comparisonID, back string }

// play returns the side that the presses end on, if they choose one, and the sides that they make favourites.
func (p *player) play(comparison *api.Comparison, neighbour Neighbour, presses []press) (choice string, favourites []string) {
	sides, original, heard := comparison.Numbered(), comparison.Original.Letter, ""
	if comparison.Selected != nil {
		heard = *comparison.Selected
	}
	// A choice made elsewhere during a hold is later than the hold, and wins.
	if p.comparisonID != comparison.ComparisonID || heard != original {
		*p = player{comparisonID: comparison.ComparisonID}
	}
	choose := func(letter, back string) {
		if letter != "" {
			choice, heard, p.back = letter, letter, back
		}
	}
	for _, each := range presses {
		from := heard
		if p.back != "" {
			from = p.back
		}
		switch number := each.number(); {
		case each.action == hold && each.down:
			choose(original, from)
		case each.action == hold:
			choose(p.back, "")
		case each.action == next:
			choose(neighbour(from, 1), "")
		case each.action == previous:
			choose(neighbour(from, -1), "")
		case each.action == favourite && heard != "":
			favourites = append(favourites, heard)
		case number >= 1 && number <= len(sides) && playable(sides[number-1]):
			choose(sides[number-1].Letter, "")
		}
	}
	return choice, slices.Compact(favourites)
}

func playable(side api.Side) bool { return !side.Missing && side.State == "ready" }
