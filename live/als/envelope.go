package als

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// beforeTime is when an envelope has its first event, which only holds the value that it starts from.
const beforeTime = -63072000

// envelopeTargets is what the envelopes of the track being read refer to, by the file's numbers.
type envelopeTargets struct {
	lanes map[int]bool
	moved map[int]moved
}

type moved struct {
	device    live.DeviceID
	parameter string
}

// target is the number by which automation refers to a parameter, or -1.
func target(parameter element) int {
	return parameter.child("AutomationTarget").attribute("Id").whole(-1)
}

// automated reports whether a parameter has a lane on the track being read.
func (t envelopeTargets) automated(parameter element) bool {
	return len(t.lanes) > 0 && t.lanes[target(parameter)]
}

func pointee(envelope element) int {
	return envelope.find("EnvelopeTarget", "PointeeId").value().whole(-2)
}

// firstValue returns the value that a track's lane starts from.
func firstValue(track element, target int) raw {
	for lane := range track.find("AutomationEnvelopes", "Envelopes").children() {
		if pointee(lane) == target {
			return lane.find("Automation", "Events", "*").value()
		}
	}
	return nil
}

func (r *reader) envelope(e element) live.Envelope {
	envelope := live.Envelope{Target: pointee(e)}
	for event := range e.find("Automation", "Events").children() {
		if event.attribute("Time").number(0) > beforeTime {
			envelope.Points++
		}
		r.digest.element(event)
	}
	// An envelope may loop apart from its clip.
	if loop := e.child("LoopSlot"); loop.exists() && !loop.isBlank() {
		r.digest.element(loop)
	}
	envelope.Digest = r.digest.done()
	r.moved[envelope.Target] = moved{}
	return envelope
}

// automation reads a track's lanes. One with no points is no automation: the tempo always has such a lane.
func (r *reader) automation(list element) (lanes []live.Envelope) {
	for e := range list.children() {
		if !r.admit() {
			break
		}
		if lane := r.envelope(e); lane.Points > 0 {
			r.lanes[lane.Target] = true
			lanes = append(lanes, lane)
		}
	}
	return lanes
}

// name notes what a parameter is called, if an envelope moves it.
func (t envelopeTargets) name(parameter element, device live.DeviceID, name string) {
	if len(t.moved) > 0 {
		t.nameTarget(parameter.child("AutomationTarget"), moved{device, name})
		t.nameTarget(parameter.child("ModulationTarget"), moved{device, name + " (modulation)"})
	}
}

func (t envelopeTargets) nameTarget(e element, what moved) {
	if number := e.attribute("Id").whole(-1); number >= 0 {
		if _, wanted := t.moved[number]; wanted {
			t.moved[number] = what
		}
	}
}

// nameSequencerTargets names what only a clip's envelope can move: MIDI controllers, and how a sample is played.
func (t envelopeTargets) nameSequencerTargets(sequencer element) {
	controllers := sequencer.take("MidiControllers")
	if len(t.moved) == 0 {
		return
	}
	for e := range sequencer.children() {
		if what, isTarget := strings.CutSuffix(e.tag(), "ModulationTarget"); isTarget {
			t.nameTarget(e, moved{parameter: "clip " + live.ElementWords(what)})
		}
	}
	for e := range controllers.children() {
		switch n, _ := strconv.Atoi(strings.TrimPrefix(e.tag(), "ControllerTargets.")); n {
		case 0:
			t.nameTarget(e, moved{parameter: "pitch bend"})
		case 1:
			t.nameTarget(e, moved{parameter: "channel pressure"})
		default:
			t.nameTarget(e, moved{parameter: fmt.Sprint("MIDI controller ", n-2)})
		}
	}
}

func (t envelopeTargets) labelEnvelopes(envelopes []live.Envelope) {
	for i := range envelopes {
		what := t.moved[envelopes[i].Target]
		envelopes[i].DeviceID, envelopes[i].Parameter = what.device, cmp.Or(what.parameter, "a parameter")
	}
}
