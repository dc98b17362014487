package section

import (
	"fmt"

	"github.com/reprise-live/reprise/handles/playhead"
	"github.com/reprise-live/reprise/live"
)

// shortestLoop is the least length that Live's loop takes.
const shortestLoop live.Beats = 1

// Options say how a section is started. They concern the Arrangement, as a scene's clips follow their own loops.
type Options struct {
	// Loop sets Live's loop over the section.
	Loop bool
	// Lease is that of a take. It puts the loop and the start marker back, and the section plays to its end
	// even where Live's loop would turn back inside it.
	Lease live.LeaseID
	// KeepSession leaves the Session view's clips playing, for a caller that gives back only some tracks.
	KeepSession bool
}

// Start is what starts a section. Its Steps belong in one write.
type Start struct {
	Guards []live.Check
	Steps  []live.Step
	// Words has a line of the plan for each thing that the steps do.
	Words    []string
	Warnings []string
	// On is the quantization with which a take, added after Steps, begins on the section's first beat.
	On live.Quantization
}

// Start plans to start the section from its first beat, whether or not it is playing.
// Whether Live may be started at all, as it may not while a record button is on, is for the caller to say.
func (s Section) Start(set *live.Set, options Options) Start {
	start := Start{Guards: []live.Check{
		live.OfSong(live.FactPlaying).Is(set.Song.Playing).Else("Live has been started or stopped since this was planned"),
	}}
	if s.Slot != nil {
		start.launch(set, s, options)
		return start
	}
	if !options.KeepSession {
		start.leaveSession(set)
	}
	start.setLoop(set.Song, s, options)
	start.move(set, s, options)
	return start
}

// Playing reports whether the playhead is running through a section of the Arrangement as Start would leave it.
func (s Section) Playing(set *live.Set, options Options) bool {
	now := set.Song
	return s.Slot == nil && now.Playing && *s.StartBeats <= now.PositionBeats && now.PositionBeats < s.end() &&
		(!options.Loop || s.looped(now)) && (options.KeepSession || len(inSession(set)) == 0)
}

// Begun holds briefly once a section of the Arrangement has started.
func (s Section) Begun() live.Check {
	const moment live.Beats = 2
	return live.OfSong(live.FactBetween.With(fmt.Sprintf("%g,%g", *s.StartBeats, *s.StartBeats+min(s.loop().Length, moment)))).Is(true)
}

// LoopWarning says so if Live's loop would turn back before the end of a section that is played with these options.
func (s Section) LoopWarning(now live.Song, options Options) []string {
	if options.Loop || options.Lease != "" || !s.cutByLoop(now) {
		return nil
	}
	return []string{fmt.Sprintf("Live's loop turns back at beat %g, before the part ends. Pass loop to loop the whole part.",
		now.LoopStartBeats+now.LoopLengthBeats)}
}

func (s Section) loop() playhead.Loop {
	return playhead.Loop{On: true, Start: *s.StartBeats, Length: max(s.Beats, shortestLoop)}
}

func (s Section) looped(now live.Song) bool {
	return now.Loop && near(now.LoopStartBeats, *s.StartBeats) && near(now.LoopLengthBeats, s.loop().Length)
}

func (s Section) cutByLoop(now live.Song) bool {
	turn := now.LoopStartBeats + now.LoopLengthBeats
	return s.Slot == nil && now.Loop && *s.StartBeats < turn && turn < s.end() && !near(turn, s.end())
}

func (p *Start) step(words string, steps ...live.Step) {
	p.Words, p.Steps = append(p.Words, words), append(p.Steps, steps...)
}

func (p *Start) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (p *Start) launch(set *live.Set, s Section, options Options) {
	p.On = set.Song.Quantization
	p.step(fmt.Sprintf("Launch %s", s), live.FireScene(s.ID))
	for _, track := range s.Tracks(set) {
		clip := s.Clips(track)[0]
		if clip.Playing && set.Song.Playing {
			p.Guards = append(p.Guards, live.FactOf(clip.ID, live.FactToggles).Is(false).Ineligible(
				fmt.Sprintf("the clip on %s is playing in Toggle mode, so launching it again would stop it; stop it first", live.Quote(track.Name))))
		}
		// A clip's own quantization counts from 1, as 0 stands for the global one.
		if own := clip.Settings[live.LaunchQuantization]; set.Song.Playing && own > 0 && live.Quantization(own-1) != p.On {
			p.warn("The clip on %s has a launch quantization of its own, so it may not start with the others.", live.Quote(track.Name))
		}
	}
	if s.Tempo != set.Song.Tempo {
		p.warn("The scene changes the tempo from %.5g to %.5g BPM, where it stays.", set.Song.Tempo, s.Tempo)
	}
	if !set.Song.Playing {
		p.warn("Live is stopped, so this starts the transport too.")
	}
	if options.Loop {
		p.warn("loop is for the Arrangement. A scene's clips follow their own Loop switches.")
	}
}

// inSession returns the tracks that the Session view has taken over, or is about to.
func inSession(set *live.Set) []*live.Track {
	return set.Where(func(t *live.Track) bool { return t.HoldsClips() && (t.LeftArrangement() || launched(t)) })
}

func launched(track *live.Track) bool {
	return track.PlayingSlot != nil && *track.PlayingSlot >= 0 || track.FiredSlot != nil && *track.FiredSlot >= 0
}

// leaveSession gives every track back to the Arrangement.
func (p *Start) leaveSession(set *live.Set) {
	button := live.OfSong(live.FactBackToArranger)
	if len(inSession(set)) == 0 {
		p.Guards = append(p.Guards, button.Is(false).Else("a Session clip has taken over from the Arrangement"))
		return
	}
	p.step("Press Back to Arrangement", live.Put(button, false))
	if stopped := set.Where(launched); len(stopped) > 0 {
		p.warn("Back to Arrangement stops what the Session view plays on %s.", live.TrackNames(stopped))
	}
}

func (p *Start) setLoop(now live.Song, s Section, options Options) {
	was := playhead.LoopOf(now)
	switch {
	case options.Loop && !s.looped(now):
		loop := s.loop()
		p.step(fmt.Sprintf("Loop beats %g to %g (the loop was %s)", loop.Start, loop.Start+loop.Length, was), under(options.Lease, was.MoveTo(loop)...)...)
	case options.Lease != "" && s.cutByLoop(now):
		p.step("Switch Live's loop off meanwhile, as it turns back before the end", under(options.Lease, live.Put(live.OfSong(live.FactLoop), false))...)
	case options.Lease == "":
		return
	}
	p.Guards = append(p.Guards, was.Holds()...)
}

// move starts from the start marker wherever a take has to begin with it, as Live then starts both on one sample.
func (p *Start) move(set *live.Set, s Section, options Options) {
	first := *s.StartBeats
	jump := live.Put(live.OfSong(live.FactPosition), first)
	if set.Song.Playing && options.Lease == "" {
		p.step(fmt.Sprintf("Move the playhead to beat %g", first), jump)
		return
	}
	steps := append(under(options.Lease, live.Put(live.OfSong(live.FactStartTime), first)), live.StartPlaying())
	if len(set.Where(launched)) > 0 {
		steps = append(steps, jump) // with a clip launched, Live starts at the bar line before the marker
	}
	p.step(fmt.Sprintf("Move the start marker to beat %g, and play from there", first), steps...)
}

func under(lease live.LeaseID, steps ...live.Step) []live.Step {
	for i := range steps {
		steps[i] = steps[i].Under(lease)
	}
	return steps
}
