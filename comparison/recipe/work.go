package recipe

import (
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// work is what is left to do for one candidate.
type work struct {
	// side is the side as it is to be stored. Its stages from Done on are left.
	side comparison.Side
	// source is the side to copy, or nil if the copy is there already.
	source *comparison.SideView
	// prefix is what the names of the candidate's arguments begin with.
	prefix string
	// rename and replaces are those of the first stage, for a candidate that is being changed.
	rename   string
	replaces live.DeviceID
	// provedBefore is true of a side that is being made again.
	provedBefore bool
}

func (w *work) left() []comparison.Recipe { return w.side.Stages[w.side.Done:] }

// round is what is left to do for some candidates.
type round struct {
	view     *comparison.View
	works    []*work
	warnings []say.Text
}

func (r *round) warn(format string, args ...any) {
	r.warnings = append(r.warnings, say.F(format, args...))
}

func (r *round) copies() (count int) {
	for _, w := range r.works {
		if w.source != nil {
			count++
		}
	}
	return count
}

func (r *round) stages() (stages []comparison.Recipe) {
	for _, w := range r.works {
		stages = append(stages, w.left()...)
	}
	return stages
}

// matcher gives each request the side that is, or is to be, its own.
type matcher struct {
	*round
	// repeated is true when a request is only being made again. A candidate that has since
	// been discarded, deleted or changed was then a decision, and is not made a second time.
	repeated bool
	// resumable reports whether a copy that was left unfinished may be worked on unasked.
	resumable func(*comparison.SideView) bool

	claimed []comparison.Letter
}

func (m *matcher) claim(fits func(*comparison.SideView) bool) *comparison.SideView {
	for i := range m.view.Sides {
		if side := &m.view.Sides[i]; side.Letter != comparison.Original && !slices.Contains(m.claimed, side.Letter) && fits(side) {
			m.claimed = append(m.claimed, side.Letter)
			return side
		}
	}
	return nil
}

func (m *matcher) add(asked request) error {
	source, err := sourceOf(m.view, asked)
	if err != nil {
		return err
	}
	if asked.From = source.Letter; source.Letter == comparison.Original {
		asked.From = ""
	}
	stages := slices.Concat(source.Stages[:source.Done], asked.Stages())
	// Nothing but its name tells one plain copy from another.
	madeFor := func(side *comparison.SideView) bool {
		named := asked.Name == "" || asked.Name == side.AskedName || live.ReadsAs(asked.Name, side.Name)
		return side.Asked != nil && side.Asked.Same(asked.Recipe) && (len(asked.Stages()) > 0 || named)
	}
	holds := func(side *comparison.SideView) bool {
		same := slices.EqualFunc(side.Stages, stages, comparison.Recipe.Same) && side.Recipe != nil && side.Recipe.From == asked.From
		return same && !side.Discarded && side.Loaded.Now == "" && (len(asked.Stages()) > 0 || madeFor(side))
	}
	is := func(state comparison.State) func(*comparison.SideView) bool {
		return func(side *comparison.SideView) bool {
			return holds(side) && side.State == state && (side.Track != nil || state == comparison.NotStarted)
		}
	}
	if side := m.claim(is(comparison.Ready)); side != nil {
		m.warnings = append(m.warnings, keepsName(side, asked.Name)...)
		return nil
	}
	if side := m.claim(func(side *comparison.SideView) bool { return is(comparison.Failed)(side) && m.resumable(side) }); side != nil {
		m.works = append(m.works, &work{side: *side.Side, prefix: asked.prefix})
		return nil
	}
	known := m.claim(is(comparison.NotStarted))
	if known == nil {
		decided := func(side *comparison.SideView) bool {
			return m.repeated && madeFor(side) && !takenBack(side.Side) && (!holds(side) || side.State == comparison.Ready || side.Cause == comparison.Undone)
		}
		if side := m.claim(decided); side != nil {
			m.warn("%s was made for that, and has since been discarded, deleted or changed. Add the candidate to make it again%s.",
				side, say.Aside("add_comparison_candidates"))
			return nil
		}
		if side := m.claim(is(comparison.Failed)); side != nil {
			m.warn("%s was never finished, but is not proved unedited. It is left alone, and a new copy is made.", side)
		}
		known = m.claim(func(side *comparison.SideView) bool { return side.Reserved() })
	}
	if err := copyable(source, asked); err != nil {
		return err
	}
	side := comparison.Side{Letter: m.nextLetter(), Mute: true, RestoreMute: true}
	if known != nil {
		side = *known.Side // with what has been said of it
	}
	side.State, side.Name, side.Asked, side.Recipe = comparison.NotStarted, asked.Name, &asked.Recipe, &asked.Recipe
	side.AskedName, side.Stages, side.Done = asked.Name, stages, source.Done
	m.works = append(m.works, &work{side: side, source: source, prefix: asked.prefix})
	return nil
}

func (m *matcher) nextLetter() comparison.Letter {
	ahead := 0
	for _, w := range m.works {
		if m.view.Side(w.side.Letter) == nil {
			ahead++
		}
	}
	return m.view.Body.NextLetter(ahead)
}

func sourceOf(v *comparison.View, asked request) (*comparison.SideView, error) {
	if asked.From == "" {
		return &v.Sides[0], nil
	}
	return v.Named(asked.prefix+"from", string(asked.From))
}

// copyable refuses a side that no candidate can start from.
func copyable(source *comparison.SideView, asked request) error {
	field := asked.prefix + "from"
	if asked.From == "" {
		field = ""
	}
	switch {
	case !source.CanBeChosen():
		return fault.New(fault.NotEligible, "%s", source.Obstacle()).WithField(field).WithNext("get_instrument_comparison")
	case source.Track.Frozen:
		return fault.New(fault.NotEligible, "%s is frozen, so a copy's devices could not be changed; unfreeze it in Live", source).WithField(field)
	}
	return nil
}

// roomFor refuses copies that Live cannot take just now. edition is Live's, or empty if it does not tell.
func roomFor(set *live.Set, edition string, copies int) error {
	limit, limited := live.TrackLimit(edition)
	switch fit := max(limit-set.OwnTracks(), 0); {
	case set.Song.Recording:
		return fault.New(fault.NotEligible, "Live is recording, and adding a track or a device could disturb the take; wait until it ends").
			WithNext("get_live_state")
	case limited && copies > fit:
		return fault.New(fault.NotEligible, "Live %s allows %d tracks and this Set has %d, so %d of these %d candidates would fit; ask for fewer, or discard some",
			edition, limit, set.OwnTracks(), fit, copies)
	}
	return nil
}
