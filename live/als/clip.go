package als

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// clips reads a track's Session clips by slot, then its Arrangement clips by time.
func (r *reader) clips(sequencer element) (clips []live.Clip) {
	var stopless []int
	slot := 0
	for e := range sequencer.take("ClipSlotList").children() {
		if clip := e.find("ClipSlot", "Value", "*"); clip.exists() && r.admit() {
			clips = append(clips, r.clip(clip, new(slot)))
		}
		if e.child("HasStop").value().isFalse() {
			stopless = append(stopless, slot)
		}
		slot++
	}
	r.stopless = append(r.stopless, stopless)
	inSession := len(clips)
	for e := range sequencer.take("ClipTimeable").or(sequencer.take("Sample")).find("ArrangerAutomation", "Events").children() {
		if r.admit() {
			clips = append(clips, r.clip(e, nil))
		}
	}
	slices.SortStableFunc(clips[inSession:], func(a, b live.Clip) int { return cmp.Compare(a.StartBeats, b.StartBeats) })
	return clips
}

func (r *reader) clip(e element, slot *int) live.Clip {
	clip := live.Clip{Name: e.take("Name").value().String(), MIDI: e.tag() == "MidiClip", Slot: slot, Timing: timing(e), Settings: colour(e)}
	clip.LengthBeats = clip.Timing.LoopEnd - clip.Timing.LoopStart
	start, end := e.take("CurrentStart"), e.take("CurrentEnd")
	if slot == nil {
		clip.StartBeats, clip.EndBeats = beats(start), beats(end)
	} else {
		setting(clip.Settings, live.LaunchMode, e.take("LaunchMode"))
		setting(clip.Settings, live.LaunchQuantization, e.take("LaunchQuantisation"))
		setting(clip.Settings, live.Legato, e.take("Legato"))
	}
	for envelope := range e.take("Envelopes").child("Envelopes").children() {
		if r.admit() {
			clip.Envelopes, clip.HasEnvelopes = append(clip.Envelopes, r.envelope(envelope)), true
		}
	}
	// A MIDI clip of Live 10 has warp markers too, which mean nothing.
	markers := e.take("WarpMarkers")
	if clip.MIDI {
		r.clipNotes(&clip, e.take("Notes", "KeyTracks"))
	} else if e.child("SampleRef").exists() {
		clip.Audio = audio(e, markers)
	}
	clip.Stored = r.remainder().add(e, &r.top).stored
	return clip
}

func timing(e element) live.Timing {
	loop, metre := e.take("Loop"), e.take("TimeSignature").find("TimeSignatures", "*")
	t := live.Timing{
		Looping: loop.child("LoopOn").value().isTrue(), LoopStart: beats(loop.child("LoopStart")), LoopEnd: beats(loop.child("LoopEnd")),
		Numerator: metre.child("Numerator").value().whole(4), Denominator: metre.child("Denominator").value().whole(4),
		Muted: e.take("Disabled").value().isTrue(),
	}
	t.StartMarker, t.EndMarker = t.LoopStart+beats(loop.child("StartRelative")), t.LoopEnd
	if out := loop.child("OutMarker"); t.Looping && out.exists() {
		t.EndMarker = beats(out)
	}
	return t
}

func audio(e, markers element) *live.AudioClip {
	sample, volume := e.take("SampleRef"), e.take("SampleVolume").value().single(1)
	clip := &live.AudioClip{
		Path: filePath(sample.child("FileRef")), Frames: int64(sample.child("DefaultDuration").value().whole(-1)),
		SampleRate: sample.child("DefaultSampleRate").value().number(0),
		Warping:    e.take("IsWarped").value().isTrue(), WarpMode: e.take("WarpMode").value().whole(0),
		Gain: volume, GainDisplay: decibelText(volume),
		PitchCoarse: e.take("PitchCoarse").value().whole(0), PitchFine: e.take("PitchFine").value().single(0),
	}
	for marker := range markers.children() {
		if clip.Warping {
			clip.WarpMarkers = append(clip.WarpMarkers, [2]float64{marker.attribute("BeatTime").number(0), marker.attribute("SecTime").number(0)})
		}
	}
	return clip
}

// filePath returns where a FileRef leads. Live 10 spells out only the folders from the project down.
func filePath(ref element) string {
	// A file dropped on a Max device is wrapped once more.
	ref = ref.child("FileRef").or(ref)
	if path := cmp.Or(ref.child("Path").value().String(), ref.child("RelativePath").value().String()); path != "" {
		return path
	}
	var parts []string
	for folder := range ref.child("RelativePath").children() {
		parts = append(parts, cmp.Or(folder.attribute("Dir").String(), ".."))
	}
	return strings.Join(append(parts, ref.child("Name").value().String()), "/")
}

func (r *reader) clipNotes(clip *live.Clip, keys element) {
	const noteSize = 72
	for key := range keys.children() {
		for range key.child("Notes").children() {
			clip.NoteCount++
		}
	}
	if r.spend(clip.NoteCount * noteSize); r.overspent() {
		return
	}
	notes := make([]live.Note, 0, clip.NoteCount)
	for key := range keys.children() {
		pitch := key.child("MidiKey").value().whole(0)
		for event := range key.child("Notes").children() {
			notes = append(notes, note(pitch, event))
		}
	}
	for _, n := range notes {
		fields := n.Fields()
		r.digest.numbers(fields[:]...)
	}
	clip.NotesDigest = r.digest.done()
	r.digest.text(string(clip.NotesDigest))
	for _, n := range notes {
		r.digest.numbers(float64(n.ID))
	}
	clip.NotesKey = r.digest.done()
	r.notes[clip.NotesKey] = notes
}

// note reads an event. Live 12 leaves out the attributes that have their usual value, and Live 10 lacks some.
func note(pitch int, event element) live.Note {
	n := live.Note{Pitch: pitch, Velocity: 100, Probability: 1, ReleaseVelocity: 64}
	for name, value := range event.attributes() {
		switch string(name) {
		case "Time":
			n.Start = live.Beats(value.number(0))
		case "Duration":
			n.Duration = live.Beats(value.number(0))
		case "Velocity":
			n.Velocity = value.single(n.Velocity)
		case "VelocityDeviation":
			n.VelocityDeviation = value.single(0)
		case "OffVelocity":
			n.ReleaseVelocity = value.single(n.ReleaseVelocity)
		case "Probability":
			n.Probability = value.single(n.Probability)
		case "IsEnabled":
			n.Mute = value.isFalse()
		case "NoteId":
			n.ID = value.whole(0)
		}
	}
	return n
}
