package recovery

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gitlab.com/gomidi/midi/v2"
	"gitlab.com/gomidi/midi/v2/smf"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// ticksPerBeat divides evenly into triplets, quintuplets and 256th notes.
	ticksPerBeat = 960
	// lastTick is the longest time that a MIDI file can put between two events.
	lastTick = 0x0FFFFFFF
)

type sounding struct {
	pitch, velocity, release uint8
	on, off                  int64
}

func ticks(b live.Beats) int64 { return int64(math.Round(float64(b) * ticksPerBeat)) }

func sevenBits(v, least float64) uint8 { return uint8(min(max(math.Round(v), least), 127)) }

// MIDIFile returns a clip as a Standard MIDI File, and says what of it such a file cannot hold.
// A tempo of zero is left out.
func MIDIFile(clip *live.Clip, notes []live.Note, tempo float64) (file []byte, written int, warnings []string, err error) {
	timing := clip.Timing
	warn := func(n int, what string) {
		if n == 1 {
			warnings = append(warnings, "1 note "+what)
		} else if n > 1 {
			warnings = append(warnings, fmt.Sprint(n, " notes ", what))
		}
	}
	audible := slices.DeleteFunc(slices.Clone(notes), func(n live.Note) bool { return n.Mute })
	warn(len(notes)-len(audible), "left out for being muted: in a MIDI file, every note sounds.")

	// A file starts at zero. Moving by whole bars keeps every note on its beat.
	var shift live.Beats
	var rounded, chancy, offGrid int
	bar := live.Beats(4*max(timing.Numerator, 1)) / live.Beats(max(timing.Denominator, 1))
	for _, note := range audible {
		shift = max(shift, live.Beats(math.Ceil(float64(-note.Start/bar)))*bar)
		if float64(sevenBits(note.Velocity, 1)) != note.Velocity {
			rounded++
		}
		if note.Probability != 1 || note.VelocityDeviation != 0 {
			chancy++
		}
		if math.Abs(float64(ticks(note.Start))-float64(note.Start*ticksPerBeat)) > 0.01 {
			offGrid++
		}
	}
	if shift > 0 {
		warnings = append(warnings, fmt.Sprintf("The clip has notes before its beat 0, so everything is %g beats later in the file.", shift))
	}
	warn(rounded, "had the velocity rounded to a whole number from 1 to 127.")
	warn(chancy, "lost a probability or a velocity range, which MIDI does not have.")
	warn(offGrid, fmt.Sprintf("moved to the nearest 1/%d of a beat.", ticksPerBeat))
	if clip.HasEnvelopes {
		warnings = append(warnings, "The clip's envelopes cannot be read, and are not in the file.")
	}
	sounds, cut, doubled := separate(audible, shift)
	warn(cut, "shortened to end where the next of the same pitch begins.")
	warn(doubled, "left out for starting together with another of the same pitch.")

	track, err := midiTrack(clip, sounds, tempo, ticks(shift+max(timing.LoopEnd, timing.EndMarker)))
	if err != nil {
		return nil, 0, nil, err
	}
	song := smf.New()
	song.TimeFormat = smf.MetricTicks(ticksPerBeat)
	if err := song.Add(track); err != nil {
		return nil, 0, nil, fmt.Errorf("encode MIDI: %w", err)
	}
	if file, err = song.Bytes(); err != nil {
		return nil, 0, nil, fmt.Errorf("encode MIDI: %w", err)
	}
	return file, len(sounds), warnings, nil
}

// separate puts notes on the file's clock so that no two of one pitch overlap, since a note-off would end both.
func separate(notes []live.Note, shift live.Beats) (sounds []sounding, cut, doubled int) {
	slices.SortStableFunc(notes, func(a, b live.Note) int {
		return cmp.Or(cmp.Compare(a.Pitch, b.Pitch), cmp.Compare(a.Start, b.Start), cmp.Compare(b.Duration, a.Duration))
	})
	for _, note := range notes {
		next := sounding{
			pitch: sevenBits(float64(note.Pitch), 0), velocity: sevenBits(note.Velocity, 1), release: sevenBits(note.ReleaseVelocity, 0),
			on: ticks(note.Start + shift),
		}
		next.off = max(ticks(note.Start+note.Duration+shift), next.on+1)
		if len(sounds) > 0 {
			switch last := &sounds[len(sounds)-1]; {
			case last.pitch != next.pitch || last.off <= next.on:
			case last.on == next.on:
				doubled++
				continue
			default:
				last.off = next.on
				cut++
			}
		}
		sounds = append(sounds, next)
	}
	return sounds, cut, doubled
}

func midiTrack(clip *live.Clip, sounds []sounding, tempo float64, end int64) (smf.Track, error) {
	type event struct {
		at int64
		// Ends sort before starts, so that a repeated note is not ended as it begins.
		starts  int
		message midi.Message
	}
	var events []event
	for _, sound := range sounds {
		events = append(events,
			event{sound.on, 1, midi.NoteOn(0, sound.pitch, sound.velocity)},
			event{sound.off, 0, midi.NoteOffVelocity(0, sound.pitch, sound.release)})
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Or(cmp.Compare(a.at, b.at), a.starts-b.starts) })
	var track smf.Track
	track.Add(0, smf.MetaTrackSequenceName(clip.Name))
	track.Add(0, smf.MetaTimeSig(sevenBits(float64(clip.Timing.Numerator), 1), sevenBits(float64(clip.Timing.Denominator), 1), 24, 8))
	if tempo > 0 {
		track.Add(0, smf.MetaTempo(tempo))
	}
	var now int64
	for _, each := range events {
		if each.at-now > lastTick {
			return nil, fault.New(fault.LimitExceeded, "this clip has a gap of more than %d beats, which a MIDI file cannot hold", lastTick/ticksPerBeat)
		}
		track.Add(uint32(each.at-now), each.message)
		now = each.at
	}
	track.Close(uint32(min(max(end-now, 0), lastTick)))
	return track, nil
}
