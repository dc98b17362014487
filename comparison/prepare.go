package comparison

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live/fault"
)

// opening is the start of a prepare. Its view is of a comparison that has yet to be stored and has
// only its original, unless present says that it is the open one that already holds the track.
type opening struct {
	view     *View
	present  bool
	warnings []string
}

// Prepare plans a comparison of a part with one muted copy of its track.
func (s *Binder) Prepare(ctx context.Context, part Part, name string) (*guard.Plan, error) {
	name, err := trackName("name", name)
	if err != nil {
		return nil, err
	}
	id := handles.NewID("comparison")
	planned, err := s.open(ctx, id, part, name, 1)
	if err != nil || planned.present {
		return planned.presentPlan(), err
	}
	now, source := planned, planned.view.Sides[0].Name
	return &guard.Plan{
		Summary: fmt.Sprintf("Copy %q as %q, to compare the two", source, name),
		Steps: []string{fmt.Sprintf("Copy %q, right after itself, as B (%q): muted, unarmed, not soloed and not monitoring. "+
			"Give both tracks and the Set a hidden tag to find them by, and put the selection back", source, name)},
		Warnings: planned.warnings, Set: planned.view.Body.Set, Kind: Kind, Handle: id,
		Recheck: func(ctx context.Context) (_ *guard.Plan, err error) {
			now, err = s.reopen(ctx, planned, part, 1)
			return now.presentPlan(), err
		},
		Run: func(ctx context.Context, r *guard.Run) error {
			_, err := runCopy(ctx, r, copyWrite(now.view, Side{Letter: now.view.Body.nextLetter(0), Name: name}, Ready, 0))
			return err
		},
	}, nil
}

// open reads a part that is to be copied count times, and makes every check of a prepare.
func (s *Binder) open(ctx context.Context, id string, part Part, name string, count int) (*opening, error) {
	y, err := s.survey(ctx, "", part)
	if err != nil {
		return nil, err
	}
	if err := s.Guard.Unresolved(Kind, y.set); err != nil {
		return nil, err
	}
	if err := s.staleClip(ctx, y, part); err != nil {
		return nil, err
	}
	o, err := y.opening(id, part, name)
	if err == nil && !o.present {
		err = s.canCopy(o.view, count)
	}
	if err != nil {
		return nil, err
	}
	return o, nil
}

// reopen repeats open under the write lock, and refuses an original that has changed since.
func (s *Binder) reopen(ctx context.Context, planned *opening, part Part, count int) (*opening, error) {
	now, err := s.open(ctx, planned.view.ID, part, planned.view.Body.Name, count)
	if err == nil && !now.present {
		err = sameOriginal(planned.view, now.view)
	}
	if err != nil {
		return nil, asGuard(err)
	}
	return now, nil
}

func (y *survey) opening(id string, part Part, name string) (*opening, error) {
	if track := y.set.Track(part.Track); track.Frozen && y.holder(track.ID) == nil {
		return nil, frozen(track).WithField(part.field("trackId"))
	}
	track, clip, err := y.part(part)
	if err != nil {
		return nil, err
	}
	if v := y.holder(track.ID); v != nil {
		o := &opening{view: v, present: true}
		if side := v.holding(track.ID); side.Letter != Original || side.Clip != clip || len(v.lost()) > 0 {
			o.warnings = []string{fmt.Sprintf("%q is side %s of the comparison %q (`%s`), and a track is in one comparison at a time. "+
				"If that is not the one you want, finish it first (`select_instrument_comparison`).", track.Name, side.Letter, v.Body.Name, v.ID)}
		}
		return o, nil
	}
	if err := y.contested(track); err != nil {
		return nil, err
	}
	v := y.begin(id, Record{Name: name, Basis: Preparation, Sides: []Side{y.side(Original, track, clip)}})
	return &opening{view: v, warnings: append(y.lookalikes(track), copyWarnings(v)...)}, nil
}

// presentPlan returns the reply for a comparison that already exists, and otherwise nil.
func (o *opening) presentPlan() *guard.Plan {
	if o == nil || !o.present {
		return nil
	}
	return Present(o.view, o.warnings...)
}

// copyWarnings says what a producer should know before the original is copied.
func copyWarnings(v *View) []string {
	var warnings []string
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	set, source := v.Set, v.Sides[0].Track
	if source.Solo {
		warn("%q is soloed and its copy will not be, so the copy cannot be heard until the solo is off.", source.Name)
	} else if names := soloed(set); names != "" {
		warn("Solo is on for %s, which may hide the comparison.", names)
	}
	if source.Armed() {
		warn("%q is armed. It stays armed, and its copy will not be.", source.Name)
	}
	if set.Song.Playing {
		warn("Live is playing and goes on playing. Copying may cause a click. Playing the comparison starts its clips together.")
	}
	for _, clip := range source.Clips {
		if clip.NotesUnread {
			warn("The clip %q has too many notes to read, so its copy is not proved equal.", clip.Name)
		}
	}
	for device := range source.Content.AllDevices() {
		if device.Opaque() {
			warn("%q is a plug-in or a Max device: it may be slow to copy, and its inner state cannot be read, so is not proved equal.", device.Name)
		}
	}
	return warnings
}

// trackName returns a name as Live will keep it.
func trackName(field, name string) (string, error) {
	switch name = strings.TrimSpace(name); {
	case name == "":
		return "", fault.New(fault.InvalidArgument, "must not be blank, or Live names the track by itself").WithField(field)
	case strings.ContainsFunc(name, unicode.IsControl):
		return "", fault.New(fault.InvalidArgument, "must be one line with no control characters").WithField(field)
	}
	return name, nil
}
