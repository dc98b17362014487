package bridge

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.GetClip, (*Bridge).getClip)

// notesPerPage keeps a page within what an agent can take in at once.
const notesPerPage = 256

// warpModes names the values of Live's Clip.WarpMode.
var warpModes = map[int]string{0: "beats", 1: "tones", 2: "texture", 3: "repitch", 4: "complex", 5: "rex", 6: "complex_pro"}

func (b *Bridge) getClip(ctx context.Context, c call, in api.GetClipInput) (api.Clip, error) {
	id, track, observed, err := owner[live.ClipID](ctx, b, "clipId", string(in.ClipID))
	if err != nil {
		return api.Clip{}, err
	}
	clip := track.Clip(id)
	first, err := cursorPlace(c.operation, in.Cursor, cursorSeal(clip), clip.NoteCount)
	if err != nil {
		return api.Clip{}, err
	}
	timing := clip.Timing
	out := api.Clip{
		Observed: observed, ClipSummary: clipSummary(clip), TrackID: api.TrackID(track.ID), Muted: timing.Muted, Looping: timing.Looping,
		Metre: api.Metre{Numerator: timing.Numerator, Denominator: timing.Denominator},
	}
	if clip.Slot != nil {
		out.Playing = &clip.Playing
	}
	if clip.MIDI || clip.Audio.Warping {
		out.LengthBeats = beats(clip.LengthBeats)
		out.LoopStartBeats, out.LoopEndBeats = beats(timing.LoopStart), beats(timing.LoopEnd)
		out.StartMarkerBeats, out.EndMarkerBeats = beats(timing.StartMarker), beats(timing.EndMarker)
	}
	if !clip.MIDI {
		out.Audio = audioClip(clip)
		return out, nil
	}
	notes, err := b.store.Notes(clip)
	if err != nil {
		return api.Clip{}, err
	}
	end := min(first+notesPerPage, len(notes))
	for _, n := range notes[first:end] {
		out.Notes = append(out.Notes, api.Note{
			NoteID: n.ID, Pitch: n.Pitch, StartBeats: api.Beats(n.Start), DurationBeats: api.Beats(n.Duration), Velocity: n.Velocity,
			Mute: n.Mute, Probability: n.Probability, VelocityDeviation: n.VelocityDeviation, ReleaseVelocity: n.ReleaseVelocity,
		})
	}
	if c.Surface == api.MCP {
		out.Notes = out.Notes[:fitting(encodedSizes(out.Notes), agentPageBytes-leastPageBytes)]
		end = first + len(out.Notes)
	}
	out.TotalNotes = new(len(notes))
	if end < len(notes) {
		out.NextCursor = cursorAt(end, cursorSeal(clip))
	}
	return out, nil
}

// cursorSeal ties a cursor to one clip as it is now.
func cursorSeal(clip *live.Clip) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, clip.ID, clip.Digest, clip.NotesKey)))
}

func beats(b live.Beats) *api.Beats { return new(api.Beats(b)) }

func clipSummary(clip *live.Clip) api.ClipSummary {
	summary := api.ClipSummary{ClipID: api.ClipID(clip.ID), Name: clip.Name, Kind: "audio", Location: "session", Slot: clip.Slot}
	if clip.MIDI {
		summary.Kind, summary.NotesNotObserved = "midi", clip.NotesUnread
	}
	if clip.Slot == nil {
		summary.Location, summary.StartBeats, summary.EndBeats = "arrangement", beats(clip.StartBeats), beats(clip.EndBeats)
	}
	return summary
}

func audioClip(clip *live.Clip) *api.AudioClip {
	audio, timing := clip.Audio, clip.Timing
	out := &api.AudioClip{
		FilePath: audio.Path, SampleRate: audio.SampleRate, Gain: audio.Gain, GainDisplay: audio.GainDisplay,
		PitchSemitones: audio.PitchCoarse, PitchCents: audio.PitchFine, Warping: audio.Warping, WarpMode: warpModes[audio.WarpMode],
	}
	if audio.Frames >= 0 {
		out.Frames = &audio.Frames
	}
	for _, marker := range audio.WarpMarkers {
		out.WarpMarkers = append(out.WarpMarkers, api.WarpMarker{AtBeats: api.Beats(marker[0]), SampleSeconds: marker[1]})
	}
	if !audio.Warping {
		out.LoopStartSeconds, out.LoopEndSeconds = new(float64(timing.LoopStart)), new(float64(timing.LoopEnd))
		out.StartMarkerSeconds, out.EndMarkerSeconds = new(float64(timing.StartMarker)), new(float64(timing.EndMarker))
	}
	return out
}
