package judge

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

// TimelineDelay is how old an edit to a small Set must be for the timeline to owe it back after a crash. On a busy machine
// the timeline reads only the selected track and one more every 1.25 s, and a crash round's Set has up to six more.
const TimelineDelay = 8 * time.Second

// Recovered counts what crashes took, of the work that was older than [TimelineDelay], and what of that came back.
type Recovered struct {
	// Crashes counts only those that took some such work.
	Crashes            int
	Notes, NotesBack   int
	Values, ValuesBack int
	// ByLive counts the crashes after which all of it came back with no write by Reprise. They are in no other count.
	ByLive int
}

// crash is one death of Live, from the save before it until the rescuer was told that nothing was left to do.
type crash struct{ saved, died, reopened, done time.Time }

// judgeRecoveries judges each crash that the rescuer saw through. Another that comes meanwhile only interrupts it.
func (t *trial) judgeRecoveries() {
	var previous time.Time
	for _, call := range t.Calls {
		if call.Client != Rescuer || call.Name != api.RecoverWork.Name || call.Reply == nil || !call.Reply.AlreadyPresent {
			continue
		}
		for i, event := range t.Record {
			if event.Event != "start" || i == 0 || !event.at().After(previous) || event.at().After(call.Sent) {
				continue
			}
			if died, killed := t.Deaths[t.last(event.at(), "start").PID]; killed {
				t.judgeRecovery(crash{t.last(event.at(), "save").at(), died, event.at(), call.Answered})
			}
			break
		}
		previous = call.Answered
	}
}

func (t *trial) judgeRecovery(c crash) {
	var found Recovered
	old := c.died.Add(-TimelineDelay)
	saved, seen, lastly := t.truth.count(c.saved), t.truth.count(old), t.truth.count(c.died)
	reopened, now := t.truth.count(c.reopened), t.truth.count(c.done)
	for note := range lastly {
		if saved[note] == 0 && now[note] > 1 {
			t.find(GivenTwice, "the crash at %s: the note %s is there %d times", clock(c.died), note, now[note])
		}
		if saved[note] > 0 || seen[note] == 0 || reopened[note] > 0 {
			continue
		}
		if found.Notes++; now[note] > 0 {
			found.NotesBack++
		} else {
			t.find(NotGivenBack, "the crash at %s: the note %s did not come back", clock(c.died), note)
		}
	}
	for track := range t.truth {
		t.judgeValues(c, track, &found)
	}
	total := &t.verdict.Recovered
	wrote := slices.ContainsFunc(t.Record, func(e Event) bool { return e.acts() && e.at().After(c.reopened) && e.at().Before(c.done) })
	if !wrote && found.Notes == found.NotesBack && found.Values == found.ValuesBack {
		total.ByLive++
	} else if found.Notes+found.Values > 0 {
		total.Crashes++
		total.Notes, total.NotesBack = total.Notes+found.Notes, total.NotesBack+found.NotesBack
		total.Values, total.ValuesBack = total.Values+found.Values, total.ValuesBack+found.ValuesBack
	}
}

// judgeValues follows each value that stood for the timeline's delay before a crash, and that the crash took.
func (t *trial) judgeValues(c crash, track Serial, found *Recovered) {
	lost, reopened := t.truth.at(track, c.died), t.truth.at(track, c.reopened)
	heir := t.heir(c, track)
	for _, what := range []string{name, mute, volume, pan, sendA, sendB, knob} {
		value, has := lost[what]
		steady := len(t.truth.during(track, what, span{c.died.Add(-TimelineDelay), c.died})) == 1
		if !has || !steady || same(reopened[what], value) || t.movedByHand(heir, what, span{c.reopened, c.done}) {
			continue
		}
		if found.Values++; same(t.truth.at(heir, c.done)[what], value) {
			found.ValuesBack++
		} else {
			t.find(NotGivenBack, "the crash at %s: the %s of track %d did not come back to %s", clock(c.died), what, track, value)
		}
	}
}

// heir returns the track itself if it outlived a crash, and else the one that has its notes.
func (t *trial) heir(c crash, track Serial) Serial {
	own := notesOf(t.truth.at(track, c.died))
	for other := range t.truth {
		if t.truth.at(track, c.done) == nil && slices.ContainsFunc(notesOf(t.truth.at(other, c.done)), func(note string) bool { return slices.Contains(own, note) }) {
			return other
		}
	}
	return track
}

// movedByHand reports whether the producer changed a value in a span, which then is the producer's to keep.
func (t *trial) movedByHand(track Serial, what string, s span) bool {
	states := t.truth.upTo(track, s.to)
	for i := max(1, len(t.truth.upTo(track, s.from))); i < len(states); i++ {
		if states[i].byHand && states[i].values[what] != states[i-1].values[what] {
			return true
		}
	}
	return false
}

func clock(at time.Time) string { return at.Format("15:04:05.000") }
