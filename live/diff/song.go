package diff

import "github.com/reprise-live/reprise/live"

var quantizations = []string{
	"none", "8 bars", "4 bars", "2 bars", "1 bar", "1/2", "1/2T", "1/4", "1/4T", "1/8", "1/8T", "1/16", "1/16T", "1/32",
}

func (s scope) song() {
	was, now := &s.Was.Set.Song, &s.Now.Set.Song
	if was.TempoAutomated || now.TempoAutomated {
		if !s.files() {
			s.unseen(Unseen{Field: Tempo, Reason: LanesUnread})
		}
	} else {
		s.value(Tempo, amount(was.Tempo, "BPM"), amount(now.Tempo, "BPM"))
	}
	s.value(Metre, metre(was.Numerator, was.Denominator), metre(now.Numerator, now.Denominator))
	s.scenes()
	s.value(SongLoop, flag(was.Loop), flag(now.Loop))
	s.value(SongLoopStart, beats(was.LoopStartBeats), beats(now.LoopStartBeats))
	s.value(SongLoopLength, beats(was.LoopLengthBeats), beats(now.LoopLengthBeats))
	s.value(Quantization, choice(int(was.Quantization), quantizations...), choice(int(now.Quantization), quantizations...))
	s.key(was, now)
	s.settings(was.Settings, now.Settings)
	if was.Locators != nil && now.Locators != nil {
		s.locators(was.Locators, now.Locators)
	}
	if s.files() {
		s.stored(was.File.Stored, now.File.Stored)
	}
}

func (s scope) key(was, now *live.Song) {
	before, after := text(live.NoteName(was.RootNote)+" "+was.ScaleName), text(live.NoteName(now.RootNote)+" "+now.ScaleName)
	switch {
	case before == after || was.ScaleName == "" || now.ScaleName == "":
	case s.mixed() || now.ScaleMode != nil && was.DetailClipID != now.DetailClipID:
		s.unseen(Unseen{Field: Key, Reason: FollowsSelection})
	default:
		s.value(Key, before, after)
	}
}

func (s scope) locators(was, now []live.Locator) {
	places, added := pairUp(was, now,
		func(l *live.Locator) any { return given(l.ID) },
		func(l *live.Locator) any { return number(l.Beats) },
		func(l *live.Locator) any { return given(l.Name) },
	)
	for i, at := range places {
		s.was.Locator, s.now.Locator = &was[i], nil
		if at < 0 {
			s.add(Change{Kind: Removed, Field: Locator, Old: text(was[i].Name)})
			continue
		}
		s.now.Locator = &now[at]
		if !isNumber(was[i].Name, i+1) || !isNumber(now[at].Name, at+1) {
			s.name(LocatorName, was[i].Name, now[at].Name)
		}
		if !sameTime(was[i].Beats, now[at].Beats) {
			s.add(Change{Kind: Moved, Field: Locator, Old: beats(was[i].Beats), New: beats(now[at].Beats)})
		}
	}
	for _, at := range added {
		s.was.Locator, s.now.Locator = nil, &now[at]
		s.add(Change{Kind: Added, Field: Locator, New: text(now[at].Name)})
	}
}
