package comparison

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// mostAdopted bounds the parts of one adoption, whose guards all run in one callback.
const mostAdopted = 32

// adopted is the note of an adoption's write.
type adopted struct {
	Replaces string `json:"replaces,omitempty"`
}

var noteAdopted = NoteKind("adopted", func(tx *handles.Tx, h *Handle, _ *handles.Write, news adopted) error {
	if news.Replaces == "" {
		return nil
	}
	// The new handle stays whatever the outcome, and a track is in one comparison only.
	return Shelf.Change(tx, news.Replaces, func(old *Handle) error {
		finish(old, "")
		old.Body.ReplacedBy = h.ID
		return nil
	})
})

// Adopt plans a comparison of tracks that already exist, the original first. It writes nothing but tags.
// replaces may name a comparison whose letters and history the new one takes over, and letters which of those each alternative gets.
func (s *Binder) Adopt(ctx context.Context, parts []Part, replaces string, letters []string) (*guard.Plan, error) {
	switch {
	case len(parts) > mostAdopted:
		return nil, fault.New(fault.LimitExceeded, "one adoption takes %d parts at most", mostAdopted).WithField("alternatives")
	case replaces == "" && len(letters) > 0:
		return nil, fault.New(fault.InvalidArgument, "is only for carrying a comparison on with replaces").WithField("letters")
	case replaces != "":
		shelf := Shelf
		shelf.Field = "replaces"
		if _, err := shelf.Get(s.Store, replaces); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(s.Guard.Running(), func(o *handles.Operation) bool { return o.Handle == replaces && len(o.Writes) > 0 }) {
			return nil, fault.New(fault.NotEligible, "an operation on that comparison is still running").WithField("replaces").WithNext("get_operation")
		}
	}
	y, err := s.survey(ctx, replaces, parts...)
	if err != nil {
		return nil, err
	}
	opening, err := y.adoption(handles.NewID("comparison"), parts, replaces, letters)
	if err != nil {
		return nil, err
	} else if opening.Present {
		return Present(opening.View), nil
	}
	return adoptionPlan(opening), nil
}

func adoptionPlan(opening *Opening) *guard.Plan {
	v, tracks := opening.View, map[Letter]live.TrackID{}
	var sides []string
	for _, side := range v.Bound() {
		sides, tracks[side.Letter] = append(sides, side.String()), side.Track.ID
	}
	step := say.F("Give the Set and the tracks of %s a hidden tag to find them by, and remember their mutes", strings.Join(sides, ", "))
	if v.Body.Replaces != "" {
		step = say.F("%s. Take over the letters and history of the earlier comparison%s, which ends", step, say.Aside("%s", v.Body.Replaces))
	}
	plan := v.Plan("Adopt " + strings.Join(sides, ", ") + " as a comparison")
	plan.Steps, plan.Writes, plan.Basis = []string{plan.Say(step)}, []guard.Write{adoptWrite(v)}, tracks
	plan.Warn(opening.Warnings...)
	return plan
}

func (y *survey) adoption(id string, parts []Part, replaces string, letters []string) (*Opening, error) {
	var named []placed
	var tracks []*live.Track
	for _, part := range parts {
		found, err := y.part(part)
		if err != nil {
			return nil, err
		}
		if slices.Contains(tracks, found.track) {
			return nil, fault.New(fault.InvalidArgument, "%s is named twice, and each side needs a track of its own", live.Quote(found.track.Name)).
				WithField(part.field("trackId"))
		}
		named, tracks = append(named, found), append(tracks, found.track)
	}
	holder := y.holder(tracks[0].ID)
	old, y := y.without(replaces)
	if holder != nil && holder.Status == Attached && (old == nil || old == holder) && holder.holdsAll(named, letters, old != nil) {
		return &Opening{View: holder, Present: true}, nil
	}
	if err := replaceable(old, replaces); err != nil {
		return nil, err
	}
	for i, track := range tracks {
		if err := y.free(track, parts[i].field("trackId")); err != nil {
			return nil, err
		}
	}
	record, warnings := Record{Name: tracks[0].Name}, y.lookalikes(tracks...)
	if old == nil {
		for i, part := range named {
			record.Sides = append(record.Sides, y.side(letterAt(i), part, tracks[0]))
		}
		warnings = append(warnings, y.takeInWinners(&record, tracks[0], tracks)...)
	} else {
		assigned, extra, err := y.assign(old, named, letters)
		if err != nil {
			return nil, err
		}
		record = y.carryOn(old, assigned, extra)
		record.Replaces, record.Presses = old.ID, 0
	}
	record.Basis = Adoption
	v := y.begin(id, record)
	return &Opening{View: v, Warnings: append(warnings, adoptionWarnings(v, tracks)...)}, nil
}

func adoptionWarnings(v *View, named []*live.Track) (warnings []say.Text) {
	for i, track := range named {
		if side := v.Holding(track.ID); side.Letter != letterAt(i) {
			warnings = append(warnings, say.F("%s becomes side %s, with that side's history. To give it another letter, say which%s.",
				live.Quote(track.Name), side.Letter, say.Aside("letters")))
		}
		warnings = append(warnings, say.Each(MuteAutomationWarnings(track))...)
	}
	for _, side := range v.lost() {
		warnings = append(warnings, say.F("No track was named for %s, which keeps its letter and history and is missing.", side))
	}
	for _, flaw := range v.Drifted() {
		warnings = append(warnings, say.F("This is not a fair test yet: %s.", flaw.Message))
	}
	return warnings
}

// holdsAll reports whether these tracks are sides already, the first of them the original and the others under any letters given.
// With clips, any that are named must be the ones to play too.
func (v *View) holdsAll(named []placed, letters []string, clips bool) bool {
	letters = append([]string{string(Original)}, letters...)
	for i, part := range named {
		side := v.Holding(part.track.ID)
		if side == nil || i < len(letters) && side != v.Side(Letter(letters[i])) || clips && part.clip != nil && side.Clip != part.clip {
			return false
		}
	}
	return true
}

// replaceable refuses to replace a comparison that is over, or that belongs elsewhere. old is nil unless it is open.
func replaceable(old *View, id string) error {
	var why say.Text
	switch {
	case id == "":
		return nil
	case old == nil:
		why = say.F("it is finished")
	case old.Status == OtherSet && !old.Body.Set.MayBe(old.Set):
		why = old.Reason
	default:
		return nil
	}
	return fault.New(fault.NotEligible, "that comparison cannot be replaced: %s", why).WithField("replaces").WithNext("get_instrument_comparison")
}

// adoptWrite tags a new comparison's tracks, provided that they are as they were read.
func adoptWrite(v *View) guard.Write {
	write := guard.Write{Opens: true, Note: noteAdopted(adopted{v.Body.Replaces})}
	write.Guards = v.MutesHold()
	for _, side := range v.Bound() {
		write.Guards = append(write.Guards, side.AsRead(live.FactDevices)...)
		if side.Clip != nil {
			write.Guards = append(write.Guards, side.ClipAsRead(side.Clip, "the clip")...)
		}
		write.Effects = append(write.Effects, side.Effect(live.FactOf(side.Track.ID, live.FactTag).Is(side.Ref.Tag).Else(fmt.Sprintf("%s has lost its tag", side))))
	}
	after := v.Tag(&write.Write)
	write.Commit = v.Commit(func(tx *handles.Tx, h *Handle) error { return observe(tx, h, after) })
	return write
}
