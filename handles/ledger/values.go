package ledger

import (
	"cmp"
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// factOf returns the key of the fact that a change is to. It is zero if no step sets that.
func (w *Work) factOf(c diff.Change) live.Fact {
	fact, settable := c.Fact(w.now)
	if !settable {
		return live.Fact{}
	}
	return w.key(fact)
}

// rawValue returns one side of a change as a step would set it.
func rawValue(value diff.Value) any {
	if route, ok := value.Raw.(*live.Route); ok {
		return route.Category
	}
	return value.Raw
}

// shown returns a fact as the later half of a change. It reports false if the reading lacks it, or it moves by itself.
func (w *Work) shown(fact live.Fact, contents diff.Contents) (c diff.Change, ok bool) {
	c.Kind, c.Field = diff.Edited, diff.FieldOf(fact.Name)
	if c.Field == diff.Parameter {
		return w.shownParameter(c, fact, contents)
	}
	track := w.now.Track(live.TrackID(fact.Of))
	c.Was.Track, c.Now.Track = track, track
	if c.Field == "" || track == nil && fact.Of != live.TheSong {
		return c, false
	}
	if track != nil && track.Content != nil {
		switch content := track.Content; c.Field {
		case diff.Volume:
			return withLevel(c, &content.Mixer.Volume)
		case diff.Pan:
			return withLevel(c, &content.Mixer.Pan)
		case diff.Send:
			target := live.TrackID(fact.Name.Argument())
			c.Index = cmp.Or(w.now.Track(target), track).Index
			return withLevel(c, w.now.Send(track, target))
		case diff.Input:
			if content.Input != nil {
				c.New = diff.RouteValue(content.Input)
			}
			return c, content.Input != nil
		}
	}
	if c.Field == diff.Name {
		c.Kind = diff.Renamed
	}
	value, shown := w.now.Value(fact)
	c.New = diff.Value{Raw: value, Text: fact.Name.Show(live.ValueOf(value))}
	return c, shown && (c.Field != diff.Mute || !track.MuteAutomated())
}

func (w *Work) shownParameter(c diff.Change, fact live.Fact, contents diff.Contents) (diff.Change, bool) {
	id := live.DeviceID(fact.Of)
	for _, track := range w.now.Where(func(t *live.Track) bool { return t.Content != nil && t.Content.Device(id) != nil }) {
		c.Now, c.Name = diff.Place{Track: track, Device: track.Content.Device(id)}, fact.Name.Argument()
		c.Was = c.Now
		parameters, _ := contents.Parameters(c.Now.Device) // the comparison lists those that cannot be fetched
		if at := slices.IndexFunc(parameters, func(p live.Parameter) bool { return p.Name == c.Name }); at >= 0 {
			return withLevel(c, &parameters[at].Level)
		}
	}
	return c, false
}

func withLevel(c diff.Change, level *live.Level) (diff.Change, bool) {
	if level == nil {
		return c, false
	}
	c.New = diff.Value{Raw: level.Value, Text: level.Display}
	return c, !level.Moves()
}
