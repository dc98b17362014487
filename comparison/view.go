package comparison

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// Status tells what can be proved about a comparison and the open Set.
type Status string

// The statuses. Only an Attached comparison can be changed in Live.
const (
	Attached  Status = "attached"
	Ambiguous Status = "ambiguous"
	Detached  Status = "detached"
	OtherSet  Status = "other_set"
	Offline   Status = "offline"
	Finished  Status = "finished"
)

// words gives the status as it reads after "is". A caller gets the name too, where that differs.
func (s Status) words() say.Text {
	if s == OtherSet {
		return say.F("of another Set%s", say.Aside("%s", s))
	}
	return say.F("%s", s)
}

// withReplaces tells a caller how a comparison is carried on.
var withReplaces = say.Aside("adopt_instrument_comparison with replaces")

// View is a comparison set against one reading of Live. Its Handle is its own copy, with current ids.
type View struct {
	*Handle
	Status Status
	// Reason says why it is not attached.
	Reason say.Text
	// Set is the reading, with the sides' tracks, their groups and the main track in full. It is nil when Offline or Finished.
	Set        *live.Set
	ObservedAt time.Time
	// Sides matches Body.Sides.
	Sides []SideView

	// unanswered is why Live could not be read.
	unanswered error
	// unstored is true if the record is new, or newly bound, and has yet to be stored by its first write.
	unstored bool
	// soloing is true while a level match solos the sides in turn.
	soloing bool
}

// SideView is a side with what it is bound to. Track and Clip are nil where nothing is proved.
type SideView struct {
	*Side
	Track  *live.Track
	Clip   *live.Clip
	Likely []Likely

	// rivals are the several tracks that carry its tag.
	rivals []*live.Track
}

// newView returns a view in which nothing is bound.
func newView(h *Handle, status Status, reason say.Text) *View {
	v := &View{Handle: cloned(h), Status: status, Reason: reason, ObservedAt: cmp.Or(h.Body.ReadAt, h.Body.SeenAt)}
	for i := range v.Body.Sides {
		v.Sides = append(v.Sides, SideView{Side: &v.Body.Sides[i]})
	}
	return v
}

// Side returns the side with a letter, in either case, or nil.
func (v *View) Side(letter Letter) *SideView {
	if at := slices.IndexFunc(v.Sides, func(s SideView) bool { return strings.EqualFold(string(s.Letter), string(letter)) }); at >= 0 {
		return &v.Sides[at]
	}
	return nil
}

// Named returns the side that a caller gave in field: a letter in either case, or "original".
func (v *View) Named(field, text string) (*SideView, error) {
	if text = strings.TrimSpace(text); strings.EqualFold(text, "original") {
		text = string(Original)
	}
	if side := v.Side(Letter(text)); side != nil {
		return side, nil
	}
	return nil, fault.New(fault.InvalidArgument, "this comparison has no side %s; its letters are A to %s", live.Quote(text), v.Sides[len(v.Sides)-1].Letter).
		WithField(field).WithNext("get_instrument_comparison")
}

// Bound returns the sides that have a track, ready or not.
func (v *View) Bound() []*SideView {
	var bound []*SideView
	for i := range v.Sides {
		if v.Sides[i].Track != nil {
			bound = append(bound, &v.Sides[i])
		}
	}
	return bound
}

// Playable returns the sides that can be chosen.
func (v *View) Playable() []*SideView {
	return slices.DeleteFunc(v.Bound(), func(s *SideView) bool { return s.State != Ready })
}

// Holding returns the side that is bound to a track, or nil.
func (v *View) Holding(id live.TrackID) *SideView {
	if at := slices.IndexFunc(v.Sides, func(s SideView) bool { return s.Track != nil && s.Track.ID == id }); at >= 0 {
		return &v.Sides[at]
	}
	return nil
}

// Known reports whether a side's id and mute can be given: as they are now, or as last seen if Live was not read.
func (v *View) Known(side *SideView) bool {
	if v.Set != nil {
		return side.Track != nil
	}
	return side.needsTrack() && !side.Missing && side.Ref.ID != ""
}

// Selected returns the letter of the only side that is not muted, or "". A failed side is never the one.
func (v *View) Selected() Letter {
	var heard []Letter
	for i := range v.Sides {
		if side := &v.Sides[i]; v.Known(side) && !side.Mute {
			heard = append(heard, side.Letter)
		}
	}
	if len(heard) != 1 || v.Status == Ambiguous || v.Side(heard[0]).State == Failed {
		return ""
	}
	return heard[0]
}

// Refusal returns the error for changing, in Live, a comparison that is not attached. It is nil for one that is.
func (v *View) Refusal() error {
	switch v.Status {
	case Attached:
		return nil
	case Offline:
		return v.unanswered
	case Ambiguous, Detached:
		return v.ineligible().WithNext("adopt_instrument_comparison")
	default:
		return v.ineligible().WithNext("get_instrument_comparison")
	}
}

func (v *View) ineligible() *fault.Error {
	return fault.New(fault.NotEligible, "the comparison %s is %s: %s", v.Label(), v.Status.words(), v.Reason)
}

// Label names the comparison for a sentence, and gives a caller its id.
func (v *View) Label() say.Text { return say.F("%s%s", live.Quote(v.Body.Name), say.Aside("%s", v.ID)) }

// CanBeChosen reports whether a side of an attached comparison is ready and has its track.
func (s *SideView) CanBeChosen() bool { return !s.Discarded && s.State == Ready && s.Track != nil }

// Obstacle says why a side cannot be chosen.
func (s *SideView) Obstacle() say.Text {
	switch state := say.Aside("%s", s.State); {
	case s.Discarded:
		return say.F("%s has been discarded", s)
	case s.State != Ready && s.Reason != "":
		return say.F("%s is not ready%s: %s", s, state, s.Reason)
	case s.State != Ready:
		return say.F("%s is not ready%s", s, state)
	}
	return say.F("%s is missing: no track in this Set is proved to be it", s)
}

// String names the side for a person.
func (s Side) String() string { return fmt.Sprintf("%s (%s)", s.Letter, live.Quote(s.Name)) }

// Effect returns what a write leaves true of the side's track, to be found again by its tag.
func (s *Side) Effect(check live.Check) live.Effect {
	return live.Effect{Check: check, Tag: s.Ref.Tag}
}
