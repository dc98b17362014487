package diff

import (
	"github.com/reprise-live/reprise/live"
)

// spot is where a clip is: a scene as the later reading numbers them, or a time in the Arrangement.
type spot struct {
	session bool
	row     int
	start   string
}

func spotOf(clip *live.Clip, row func(int) int) spot {
	if clip.Slot == nil {
		return spot{start: number(clip.StartBeats)}
	}
	return spot{session: true, row: row(*clip.Slot)}
}

// material is what a clip holds, as far as that can be told without fetching its notes.
func (s scope) material(clip *live.Clip) any {
	var body any = clip.NotesDigest
	if clip.Audio != nil {
		body = live.FileName(clip.Audio.Path)
	} else if s.mixed() {
		body = clip.NoteCount
	}
	return [4]any{clip.Slot == nil, body, number(clip.Timing.LoopStart), number(clip.Timing.LoopEnd)}
}

// pairClips pairs the clips of one track. A clip has no tag, so one that has lost its id is known by content, then by place.
func (s scope) pairClips(was, now []live.Clip) (places, added []int) {
	places, _ = pairUp(was, now, func(c *live.Clip) any { return given(c.ID) })
	for _, key := range []func(*live.Clip, spot) any{
		func(c *live.Clip, at spot) any { return [2]any{s.material(c), at} },
		func(c *live.Clip, _ spot) any { return [2]any{s.material(c), c.Name} },
		func(c *live.Clip, at spot) any { return [3]any{c.MIDI, at, c.Name} },
		func(c *live.Clip, _ spot) any { return s.material(c) },
		func(c *live.Clip, at spot) any { return [2]any{c.MIDI, at} },
		// An Arrangement clip whose start was trimmed still ends where it did.
		func(c *live.Clip, at spot) any {
			if at.session {
				return nil
			}
			return [3]any{c.MIDI, c.Name, number(c.EndBeats)}
		},
	} {
		pairBy(places, len(now),
			func(i int) any { return key(&was[i], spotOf(&was[i], s.row)) },
			func(j int) any { return key(&now[j], spotOf(&now[j], func(row int) int { return row })) })
	}
	return places, unpaired(places, len(now))
}

func (s scope) clips(was, now []live.Clip) {
	places, added := s.pairClips(was, now)
	for i, at := range places {
		s.was.Clip, s.now.Clip = &was[i], nil
		if at < 0 {
			s.add(Change{Kind: Removed, Field: Clip})
			continue
		}
		s.now.Clip = &now[at]
		if before, after := was[i].Slot, now[at].Slot; before != nil && after != nil && s.row(*before) != *after {
			s.add(Change{Kind: Moved, Field: ClipSlot, Old: whole(*before), New: whole(*after)})
		}
		s.clip(&was[i], &now[at])
	}
	for _, at := range added {
		s.was.Clip, s.now.Clip = nil, &now[at]
		s.add(Change{Kind: Added, Field: Clip})
	}
}

func (s scope) clip(was, now *live.Clip) {
	s.was.Clip, s.now.Clip = was, now
	s.name(ClipName, was.Name, now.Name)
	if was.Timing != now.Timing || was.StartBeats != now.StartBeats || was.EndBeats != now.EndBeats {
		s.timing(was, now)
	}
	if was.MIDI && now.MIDI {
		s.notes(was, now)
	}
	s.clipEnvelopes(was, now)
	if was.Audio != nil && now.Audio != nil {
		s.audio(was.Audio, now.Audio)
	}
	s.settings(was.Settings, now.Settings)
	s.stored(was.Stored, now.Stored)
}

func unwarped(clip *live.Clip) bool { return clip.Audio != nil && !clip.Audio.Warping }

func (s scope) timing(was, now *live.Clip) {
	in := func(clip *live.Clip, time live.Beats) Value {
		if unwarped(clip) {
			return Value{time, number(time) + " s"}
		}
		return beats(time)
	}
	a, b := was.Timing, now.Timing
	s.value(Looping, flag(a.Looping), flag(b.Looping))
	// A file has one start and one end for a clip that does not loop, so its markers would say each edit twice.
	loops := a.Looping || b.Looping
	if loops || !s.files() {
		s.value(LoopStart, in(was, a.LoopStart), in(now, b.LoopStart))
		s.value(LoopEnd, in(was, a.LoopEnd), in(now, b.LoopEnd))
	}
	if loops || !s.mixed() {
		s.value(StartMarker, in(was, a.StartMarker), in(now, b.StartMarker))
		s.value(EndMarker, in(was, a.EndMarker), in(now, b.EndMarker))
	}
	s.value(ClipMetre, metre(a.Numerator, a.Denominator), metre(b.Numerator, b.Denominator))
	// Unwarped audio lasts so many seconds, and the beat that it ends on follows the tempo.
	inSeconds := unwarped(was) && unwarped(now)
	asLong := sameTime(was.EndBeats-was.StartBeats, now.EndBeats-now.StartBeats)
	if asLong && !sameTime(was.StartBeats, now.StartBeats) {
		s.add(Change{Kind: Moved, Field: ArrangementStart, Old: beats(was.StartBeats), New: beats(now.StartBeats)})
	} else {
		s.value(ArrangementStart, beats(was.StartBeats), beats(now.StartBeats))
	}
	if !asLong && !inSeconds {
		s.value(ArrangementEnd, beats(was.EndBeats), beats(now.EndBeats))
	}
	s.value(ClipMute, flag(a.Muted), flag(b.Muted))
}
