package comparison

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// Opening is the start of a comparison. Its view has yet to be stored, unless Present says that it is the open one that already holds the track.
type Opening struct {
	View     *View
	Present  bool
	Warnings []say.Text
}

// Begin reads a track that is to be compared. The new comparison has it as its original, and letters reserved for so many candidates.
func (s *Binder) Begin(ctx context.Context, part Part, name string, candidates int) (*Opening, error) {
	y, err := s.survey(ctx, "", part)
	if err != nil {
		return nil, err
	}
	if err := s.Guard.Unresolved(Kind, y.set); err != nil {
		return nil, err
	}
	return y.opening(handles.NewID("comparison"), part, name, candidates)
}

func (y *survey) opening(id string, part Part, name string, candidates int) (*Opening, error) {
	if track := y.set.Track(part.Track); track.Frozen && y.holder(track.ID) == nil {
		return nil, fault.New(fault.NotEligible, "%s is frozen, so a copy's devices could not be changed; unfreeze it in Live", live.Quote(track.Name)).
			WithField(part.field("trackId"))
	}
	original, err := y.part(part)
	if err != nil {
		return nil, err
	}
	if v := y.holder(original.track.ID); v != nil {
		return &Opening{View: v, Present: true}, nil
	}
	if err := y.contested(original.track); err != nil {
		return nil, err
	}
	record := Record{Name: name, Basis: Preparation, Sides: []Side{y.side(Original, original, original.track)}}
	for range candidates {
		record.Sides = append(record.Sides, Side{Letter: record.NextLetter(0), State: NotStarted, Mute: true, RestoreMute: true})
	}
	warnings := append(y.lookalikes(original.track), y.takeInWinners(&record, original.track, nil)...)
	return &Opening{View: y.begin(id, record), Warnings: warnings}, nil
}

// takeInWinners deals with the tracks that an earlier comparison of the original left playing, which would sound under every side.
// One that plays in the original's place becomes a side, so that switching mutes it. One that plays along with it is the producer's layering.
func (y *survey) takeInWinners(record *Record, original *live.Track, named []*live.Track) (warnings []say.Text) {
	for _, track := range y.leftPlaying(original) {
		switch {
		case slices.Contains(named, track) || y.silenced(track) != nil:
		case (original.Mute || y.silenced(original) != nil) && track.Content != nil && y.holder(track.ID) == nil && y.contested(track) == nil:
			side := y.side(record.NextLetter(0), placed{track: track}, original)
			record.Sides = append(record.Sides, side)
			warnings = append(warnings, say.F("%s won an earlier comparison and plays in the place of %s, so it joins this one as side %s. Restoring brings it back.",
				live.Quote(track.Name), live.Quote(original.Name), side.Letter))
		default:
			warnings = append(warnings, say.F("%s, from an earlier comparison of %s, is not muted and will sound under every side.",
				live.Quote(track.Name), live.Quote(original.Name)))
		}
	}
	return warnings
}

// leftPlaying returns the unmuted tracks that have been in a finished comparison with this one, or with one of those.
func (y *survey) leftPlaying(track *live.Track) []*live.Track {
	related := []*live.Track{track}
	for at := 0; at < len(related); at++ {
		for _, v := range y.finished {
			if v.Holding(related[at].ID) == nil {
				continue
			}
			for _, side := range v.Bound() {
				if !slices.Contains(related, side.Track) {
					related = append(related, side.Track)
				}
			}
		}
	}
	return slices.DeleteFunc(related[1:], func(t *live.Track) bool { return t.Mute })
}

// Reattach returns an open comparison with its original bound, for its lost candidates to be made again.
// If it has lost that too, original names the track, and the first write stores the new binding and sets its tags.
func (s *Binder) Reattach(ctx context.Context, id string, original Part) (*View, error) {
	v, err := s.get(ctx, id, false)
	switch {
	case err != nil:
		return nil, err
	case v.Status == Attached && v.Sides[0].Track != nil:
		return s.Steady(ctx, id)
	case v.Status == Offline || v.Status == Finished || v.Status == OtherSet && !v.Body.Set.MayBe(v.Set):
		return nil, v.Refusal()
	case original.Track == "":
		return nil, fault.New(fault.NotEligible, "no track is proved to be %s, so the one to start from has to be named", v.Sides[0].Side).
			WithNext("get_instrument_comparison")
	}
	y, err := s.survey(ctx, id, original)
	if err != nil {
		return nil, err
	}
	return y.reattached(id, original)
}

func (y *survey) reattached(id string, original Part) (*View, error) {
	part, err := y.part(original)
	if err != nil {
		return nil, err
	}
	old, y := y.without(id)
	if err := replaceable(old, id); err != nil {
		return nil, err
	}
	if err := y.free(part.track, original.field("trackId")); err != nil {
		return nil, err
	}
	record := y.carryOn(old, map[Letter]placed{Original: part}, nil)
	for i := range record.Sides {
		record.Sides[i].RestoreMute = old.Sides[i].RestoreMute
	}
	v := y.begin(id, record)
	v.Seq, v.CreatedAt, v.Reading = old.Seq, old.CreatedAt, old.Reading
	return v, nil
}
