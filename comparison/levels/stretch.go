package levels

import (
	"math"
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// Loudness needs 400 ms. A longer loop than usualSeconds is measured by its beginning unless more is asked for.
	leastSeconds = 0.45
	usualSeconds = 32
	mostSeconds  = 120
	// wholeSeconds bounds an audition.
	wholeSeconds = 30 * 60

	// A solo cuts a track's own tail at once, so switchSeconds is enough unless the sound has gone into a shared effect.
	switchSeconds = 0.15
	ringSeconds   = 4
	// marginSeconds keeps the next switch clear of a take's end, whatever Live's latency.
	marginSeconds = 0.1
	// driftSeconds is how far two positions that are read together may disagree.
	driftSeconds = 0.06

	// shortestLoop is the least length that Live's loop takes.
	shortestLoop live.Beats = 1
	// hair is less than any length that Live's grid can make.
	hair live.Beats = 1e-4
)

// stretch is the piece of the loop that each take covers.
type stretch struct {
	tempo float64
	// period is the length of the loop, and length that of a take.
	period, length live.Beats
	// gap is the least wait between a switch and a take.
	gap live.Beats
	// arranged is true if the loop is the song's. Then top is where in the song a take begins.
	arranged bool
	top      live.Beats
	// heard is true if the parts are recorded all along, so that a take may begin at a top that has just gone by.
	heard bool
	// once is true of Session clips that do not loop. They are launched with the recording, and period is their length.
	once bool
}

func stretchOf(set *live.Set, request terms, together bool) (stretch, error) {
	first := request.parts[0]
	s := stretch{tempo: set.Song.Tempo, arranged: first.Clip.Slot == nil}
	if request.section != nil {
		s.tempo = request.section.Tempo
	}
	if at := slices.IndexFunc(request.parts, func(p part) bool { return (p.Clip.Slot == nil) != s.arranged }); at >= 0 {
		return s, ineligible("of %s and %s, one is a Session clip and one is in the Arrangement, so they share no loop", first.Name, request.parts[at].Name)
	}
	loop := s.sessionLoop
	if s.arranged && request.section != nil {
		loop = func(live.Song, []part) (live.Beats, error) {
			s.top, s.period = *request.section.StartBeats, max(request.section.Beats, shortestLoop)
			return s.period, nil
		}
	} else if s.arranged {
		loop = s.songLoop
	} else if s.once = together && !first.Clip.Timing.Looping; s.once {
		loop = s.oneShot
	}
	sounding, err := loop(set.Song, request.parts)
	if err != nil {
		return s, err
	}
	turns := len(request.parts)
	switch {
	case together:
		// A clip that is launched inside its loop has not played the top before it.
		turns, s.heard = 1, s.arranged || !slices.ContainsFunc(request.parts, func(p part) bool { return p.Clip.Timing.StartMarker > p.Clip.Timing.LoopStart })
	case request.sending || slices.ContainsFunc(request.parts, part.rings):
		s.gap = s.beats(ringSeconds)
	default:
		s.gap = s.beats(switchSeconds)
	}
	least := s.beats(leastSeconds)
	switch s.length = request.Beats; {
	case s.length == 0:
		s.length = min(sounding, live.Beats(math.Floor(float64(s.beats(usualSeconds)))))
		if s.length < least {
			s.length = roundUp(least, s.period)
		}
	case s.length < least:
		return s, fault.New(fault.InvalidArgument, "loudness cannot be measured over so short a time; give at least %.2g at this tempo",
			roundUp(least, 0.25)).WithField("beats")
	case s.seconds(s.length) > mostSeconds:
		return s, fault.New(fault.LimitExceeded, "a take is at most %d s, which is %d beats at this tempo", mostSeconds, int(s.beats(mostSeconds))).
			WithField("beats")
	}
	if s.arranged && request.section != nil {
		s.period = max(min(s.period, s.length), shortestLoop)
	}
	if total := s.seconds(s.whole(turns)); total > wholeSeconds {
		return s, fault.New(fault.LimitExceeded, "recording %d sides over this loop would take %.0f minutes, and the limit is %d; shorten the loop or discard some",
			len(request.parts), total/60, wholeSeconds/60).WithNext("discard_candidates")
	}
	return s, nil
}

// sessionLoop sets the period from the clips' own loops, and returns it.
func (s *stretch) sessionLoop(_ live.Song, parts []part) (live.Beats, error) {
	s.period = parts[0].Clip.Timing.LoopEnd - parts[0].Clip.Timing.LoopStart
	for _, part := range parts {
		if timing := part.Clip.Timing; !timing.Looping || s.period < hair {
			return 0, ineligible("the clip of %s does not loop; switch its Loop on in Live", part.Name)
		} else if !near(timing.LoopEnd-timing.LoopStart, s.period) {
			return 0, ineligible("the loop of %s is not as long as that of %s", part.Name, parts[0].Name).WithNext("sync_comparison_notes")
		}
	}
	return s.period, nil
}

// oneShot sets the period from the length of a clip that does not loop, and returns it.
func (s *stretch) oneShot(_ live.Song, parts []part) (live.Beats, error) {
	clip := parts[0].Clip
	if s.period = clip.LengthBeats; clip.Audio != nil && !clip.Audio.Warping {
		s.period = s.beats(float64(clip.LengthBeats)) // it is in seconds
	}
	s.period = max(s.period, hair)
	return s.period, nil
}

// songLoop sets the period from the Arrangement's loop, and returns how much of it the parts fill.
func (s *stretch) songLoop(now live.Song, parts []part) (live.Beats, error) {
	first, loopEnd := parts[0].Clip, now.LoopStartBeats+now.LoopLengthBeats
	s.period, s.top = now.LoopLengthBeats, max(now.LoopStartBeats, first.StartBeats)
	sounding := min(loopEnd, first.EndBeats) - s.top
	for _, each := range parts {
		if !near(each.Clip.StartBeats, first.StartBeats) || !near(each.Clip.EndBeats, first.EndBeats) {
			return 0, ineligible("the clip of %s is not at the same place in the Arrangement as that of %s; line them up in Live", each.Name, parts[0].Name)
		}
	}
	return sounding, nil
}

func (s stretch) beats(seconds float64) live.Beats { return live.Beats(seconds * s.tempo / 60) }

func (s stretch) seconds(beats live.Beats) float64 { return beats.Seconds(s.tempo) }

// turn is how long a part is soloed when every switch is on time.
func (s stretch) turn() live.Beats { return roundUp(s.gap+s.length+s.beats(marginSeconds), s.period) }

// whole is how long so many turns take. The first may have to wait a loop for its top.
func (s stretch) whole(turns int) live.Beats {
	switch {
	case s.once:
		return s.length
	case s.gap == 0:
		return s.length + s.period
	}
	return live.Beats(turns)*s.turn() + s.period
}

// position is the fact that tells where a part is in its loop, and top is its value where a take begins.
func (s stretch) position(p part) (fact live.Fact, top live.Beats) {
	if s.arranged {
		return live.OfSong(live.FactPosition), s.top
	}
	return live.FactOf(p.Clip.ID, live.FactPosition), p.Clip.Timing.LoopStart
}

// place is a moment in a part's turn.
type place struct {
	// recorded is how far the recording had got, and past is how far the part was past its top.
	recorded, past live.Beats
	// blur is how far the recording went on while the two were being read, which may take several ticks.
	blur live.Beats
}

// start returns where in the recording the take begins of a part whose turn began at a moment.
func (s stretch) start(began place) live.Beats {
	top := began.recorded - began.past
	switch {
	case s.once:
		return 0
	case s.heard && top > -hair:
		return max(top, 0)
	}
	return top + max(0, roundUp(began.past+s.gap, s.period))
}

// left returns how much has still to be recorded of takes that begin at these places.
func (s stretch) left(starts []live.Beats, now []place) (left live.Beats) {
	for i, start := range starts {
		left = max(left, start+s.length+s.beats(marginSeconds)-now[i].recorded)
	}
	return left
}

// inStep reports whether a part has run on evenly between two moments.
func (s stretch) inStep(then, now place) bool {
	drift := math.Remainder(float64(now.recorded-now.past-then.recorded+then.past), float64(s.period))
	return math.Abs(drift) <= float64(s.beats(driftSeconds)+then.blur+now.blur)
}

func roundUp(beats, grid live.Beats) live.Beats {
	return grid * live.Beats(math.Ceil(float64(beats/grid)))
}

func near(a, b live.Beats) bool { return math.Abs(float64(a-b)) < float64(hair) }
