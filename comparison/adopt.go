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

// placed is a part that was found.
type placed struct {
	track *live.Track
	clip  *live.Clip
}

// Adopt plans a comparison of parts that already exist, the original first. It writes nothing but tags.
// replaces may name a comparison whose letters and history the new one takes over.
func (s *Binder) Adopt(ctx context.Context, parts []Part, replaces string) (*guard.Plan, error) {
	id := handles.NewID("comparison")
	planned, err := s.adopt(ctx, id, parts, replaces)
	if err != nil || planned.present {
		return planned.presentPlan(), err
	}
	var sides []string
	for _, side := range planned.view.Bound() {
		sides = append(sides, side.String())
	}
	step := fmt.Sprintf("Give the Set and the tracks of %s a hidden tag to find them by, and remember their mutes", strings.Join(sides, ", "))
	if replaces != "" {
		step += ". Take over the letters and history of the earlier comparison (`" + replaces + "`), which ends"
	}
	now := planned
	return &guard.Plan{
		Summary: "Adopt " + strings.Join(sides, ", ") + " as a comparison", Steps: []string{step},
		Warnings: planned.warnings, Set: planned.view.Body.Set, Kind: Kind, Handle: id,
		Recheck: func(ctx context.Context) (_ *guard.Plan, err error) {
			if now, err = s.adopt(ctx, id, parts, replaces); err != nil {
				return nil, asGuard(err)
			}
			if !now.present && !slices.EqualFunc(planned.view.Bound(), now.view.Bound(), func(a, b *SideView) bool {
				return a.Letter == b.Letter && a.Track.ID == b.Track.ID
			}) {
				return nil, fault.New(fault.GuardFailed, "the tracks that would be adopted have changed since this was planned; plan again")
			}
			return now.presentPlan(), nil
		},
		Run: func(_ context.Context, r *guard.Run) error {
			_, err := r.Write(adoptWrite(planned.view, now.view))
			return err
		},
	}, nil
}

func (s *Binder) adopt(ctx context.Context, id string, parts []Part, replaces string) (*opening, error) {
	if len(parts) > mostAdopted {
		return nil, fault.New(fault.LimitExceeded, "one adoption takes %d parts at most", mostAdopted).WithField("alternatives")
	}
	if replaces != "" {
		shelf := Shelf
		shelf.Field = "replaces"
		if _, err := shelf.Get(s.Store, replaces); err != nil {
			return nil, err
		}
	}
	y, err := s.survey(ctx, replaces, parts...)
	if err != nil {
		return nil, err
	}
	if err := s.staleClip(ctx, y, parts...); err != nil {
		return nil, err
	}
	if replaces != "" && slices.ContainsFunc(s.Guard.Running(), func(o *handles.Operation) bool { return o.Handle == replaces && len(o.Writes) > 0 }) {
		return nil, fault.New(fault.NotEligible, "an operation on that comparison is still running").WithField("replaces").WithNext("get_operation")
	}
	return y.adoption(id, parts, replaces)
}

func (y *survey) adoption(id string, parts []Part, replaces string) (*opening, error) {
	var named []placed
	var tracks []*live.Track
	for _, part := range parts {
		track, clip, err := y.part(part)
		if err != nil {
			return nil, err
		}
		if slices.Contains(tracks, track) {
			return nil, fault.New(fault.InvalidArgument, "%q is named twice, and each side needs a track of its own", track.Name).
				WithField(part.field("trackId"))
		}
		named, tracks = append(named, placed{track, clip}), append(tracks, track)
	}
	var old *View
	if at := slices.IndexFunc(y.open, func(v *View) bool { return v.ID == replaces }); at >= 0 {
		old = y.open[at]
	}
	if v := y.holder(tracks[0].ID); v != nil && v.Status == Attached && (old == nil || old == v) && v.holdsAll(named, old == v) {
		return &opening{view: v, present: true}, nil
	}
	if err := replaceable(old, replaces); err != nil {
		return nil, err
	}
	y = &survey{set: y.set, open: slices.DeleteFunc(slices.Clone(y.open), func(v *View) bool { return v == old })}
	for i, track := range tracks {
		if v := y.holder(track.ID); v != nil {
			return nil, fault.New(fault.NotEligible, "%q is side %s of the comparison %q (`%s`), and a track is in one comparison at a time; finish that one first",
				track.Name, v.holding(track.ID).Letter, v.Body.Name, v.ID).WithField(parts[i].field("trackId")).WithNext("select_instrument_comparison")
		}
		if err := y.contested(track); err != nil {
			return nil, err
		}
	}
	record, warnings := Record{Name: tracks[0].Name}, y.lookalikes(tracks...)
	if old == nil {
		for i, part := range named {
			record.Sides = append(record.Sides, y.side(letterAt(i), part.track, part.clip))
		}
	} else {
		record = y.carryOn(old, named)
	}
	record.Basis = Adoption
	v := y.begin(id, record)
	for _, side := range v.lost() {
		warnings = append(warnings, fmt.Sprintf("No track was named for %s, which keeps its letter and history and is missing.", side))
	}
	for _, flaw := range v.Drifted() {
		warnings = append(warnings, "This is not a fair test yet: "+flaw.Message+".")
	}
	return &opening{view: v, warnings: warnings}, nil
}

// holdsAll reports whether these tracks are sides already, the first of them the original. With clips, those must be bound too.
func (v *View) holdsAll(named []placed, clips bool) bool {
	return v.holding(named[0].track.ID).Letter == Original && !slices.ContainsFunc(named, func(part placed) bool {
		side := v.holding(part.track.ID)
		return side == nil || clips && side.Clip != part.clip
	})
}

// replaceable refuses to replace a comparison that needs no help, or that belongs elsewhere. old is nil unless it is open.
func replaceable(old *View, id string) error {
	var why string
	switch {
	case id == "":
		return nil
	case old == nil:
		why = "it is finished"
	case old.Status == OtherSet && !old.Body.Set.MayBe(old.Set):
		why = old.Reason
	case old.Status == Attached && len(old.lost()) == 0 && !slices.ContainsFunc(old.Bound(), func(s *SideView) bool { return s.Clip == nil }):
		why = "it is attached, with nothing missing"
	default:
		return nil
	}
	return fault.New(fault.NotEligible, "that comparison cannot be replaced: %s", why).WithField("replaces").WithNext("get_instrument_comparison")
}

// adoptWrite tags the tracks of now, provided that they are as planned.
func adoptWrite(planned, now *View) guard.Write {
	write := guard.Write{Performs: []int{0}, Opens: true, Note: noteAdopted(adopted{now.Body.Replaces})}
	for _, side := range planned.Bound() {
		changed := func(what string) string {
			return fmt.Sprintf("the %s of %s changed since this was planned", what, side)
		}
		write.Guards = append(write.Guards,
			live.FactOf(side.Track.ID, live.FactMute).Is(side.Track.Mute).Else(changed("mute")),
			live.FactOf(side.Track.ID, live.FactDevices).Is(side.Track.Content.DevicesDigest).Else(changed("devices")))
		if clip := side.Clip; clip != nil {
			write.Guards = append(write.Guards, live.FactOf(clip.ID, live.FactTrack).Is(side.Track.ID).Else(changed("clip")),
				live.FactOf(clip.ID, live.FactContent).Is(clip.Digest).Else(changed("clip")))
		}
	}
	after := now.tag(&write.Write)
	for _, side := range now.Bound() {
		write.Effects = append(write.Effects, side.Effect(live.FactOf(side.Track.ID, live.FactTag).Is(side.Ref.Tag).Else(fmt.Sprintf("%s has lost its tag", side))))
	}
	write.Commit = func(tx *handles.Tx) error {
		h := cloned(now.Handle)
		if err := observe(tx, h, after); err != nil {
			return err
		}
		return Shelf.Put(tx, h)
	}
	return write
}
