package resume

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

// warpMode names a value of Live's Clip.WarpMode.
func warpMode(mode int) string {
	if names := []string{"Beats", "Tones", "Texture", "Re-Pitch", "Complex", "REX", "Complex Pro"}; mode >= 0 && mode < len(names) {
		return names[mode]
	}
	return fmt.Sprint(mode)
}

func placeOf(clip *live.Clip) string {
	if clip.Slot != nil {
		return fmt.Sprintf("scene %d", *clip.Slot+1)
	}
	return "beat " + number(clip.StartBeats)
}

func clipLabel(clip *live.Clip) string {
	if clip.Name == "" {
		return "the clip at " + placeOf(clip)
	}
	return "clip “" + clip.Name + "”"
}

// clips compares two lists of clips on one track. A clip has no tag, so one that has lost its id is known by content, then by place.
func (d *differ) clips(track *live.Track, was, now []live.Clip) []found {
	places, fresh := pairUp(was, now,
		func(c *live.Clip) any { return c.ID },
		func(c *live.Clip) any { return [2]string{string(c.Digest), placeOf(c)} },
		func(c *live.Clip) any { return [2]string{string(c.Digest), c.Name} },
		func(c *live.Clip) any { return c.Digest },
		func(c *live.Clip) any { return [2]any{c.MIDI, placeOf(c)} },
	)
	var all []found
	for i, at := range places {
		if before := &was[i]; at < 0 {
			all = append(all, found{Change: api.Change{
				Kind: edited, What: "clip", OldClipID: api.ClipID(before.ID), Old: cmp.Or(before.Name, placeOf(before)),
				Message: clipLabel(before) + " was deleted",
			}})
		} else {
			all = append(all, d.clip(track, before, &now[at])...)
		}
	}
	for _, at := range fresh {
		clip := &now[at]
		change := api.Change{Kind: edited, What: "clip", ClipID: api.ClipID(clip.ID), New: cmp.Or(clip.Name, placeOf(clip)),
			Message: clipLabel(clip) + " is new"}
		if at == 0 && clip.Slot != nil && !clip.MIDI {
			change.OperationID = d.recorded[subject(track.ID)]
		}
		all = append(all, found{Change: change})
	}
	return all
}

func (d *differ) clip(track *live.Track, was, now *live.Clip) []found {
	var all []found
	if was.Name != now.Name {
		all = finds(false, api.Change{Kind: renamed, What: "clip name", Old: was.Name, New: now.Name, Message: "renamed from “" + was.Name + "”"})
	}
	if was.Slot != nil && now.Slot != nil && *was.Slot != *now.Slot {
		all = append(all, finds(false, api.Change{Kind: moved, What: "clip slot", Old: fmt.Sprint(*was.Slot), New: fmt.Sprint(*now.Slot),
			Message: "moved from " + placeOf(was) + " to " + placeOf(now)})...)
	}
	if was.Digest != now.Digest {
		all = slices.Concat(all, finds(true, timing(was, now)...), finds(true, d.notes(track, was, now)...), finds(false, slices.Concat(
			differs("clip mute", flag(was.Timing.Muted), flag(now.Timing.Muted)),
			differs("envelopes", flag(was.HasEnvelopes), flag(now.HasEnvelopes)),
			audio(was.Audio, now.Audio),
		)...))
	}
	for i := range all {
		change := &all[i]
		change.ClipID, change.Message = api.ClipID(now.ID), clipLabel(now)+": "+change.Message
		if was.ID != now.ID && d.was.Track(track.ID) != nil || live.EpochOf(was.ID) != d.now.Epoch {
			change.OldClipID = api.ClipID(was.ID)
		}
		// A take grows until its recording ends.
		if operation := d.recorded[subject(track.ID)]; was.Recording && change.Kind != moved {
			change.OperationID = operation
		}
	}
	return all
}

func timing(was, now *live.Clip) []api.Change {
	in := func(clip *live.Clip, time live.Beats) shown {
		if clip.Audio != nil && !clip.Audio.Warping {
			return shown{time, number(time) + " s"}
		}
		return beats(time)
	}
	a, b := was.Timing, now.Timing
	return slices.Concat(
		differs("looping", flag(a.Looping), flag(b.Looping)),
		differs("loop start", in(was, a.LoopStart), in(now, b.LoopStart)),
		differs("loop end", in(was, a.LoopEnd), in(now, b.LoopEnd)),
		differs("start marker", in(was, a.StartMarker), in(now, b.StartMarker)),
		differs("end marker", in(was, a.EndMarker), in(now, b.EndMarker)),
		differs("clip metre", plain(metre(a.Numerator, a.Denominator)), plain(metre(b.Numerator, b.Denominator))),
		differs("Arrangement start", beats(was.StartBeats), beats(now.StartBeats)),
		differs("Arrangement end", beats(was.EndBeats), beats(now.EndBeats)),
	)
}

func audio(was, now *live.AudioClip) []api.Change {
	if was == nil || now == nil {
		return nil
	}
	changes := slices.Concat(
		differs("sample file", plain(was.Path), plain(now.Path)),
		differs("sample length", shown{was.Frames, fmt.Sprint(was.Frames, " frames")}, shown{now.Frames, fmt.Sprint(now.Frames, " frames")}),
		differs("sample rate", shown{was.SampleRate, number(was.SampleRate) + " Hz"}, shown{now.SampleRate, number(now.SampleRate) + " Hz"}),
		differs("clip gain", shown{was.Gain, was.GainDisplay}, shown{now.Gain, now.GainDisplay}),
		differs("transposition", shown{was.PitchCoarse, fmt.Sprint(was.PitchCoarse, " st")}, shown{now.PitchCoarse, fmt.Sprint(now.PitchCoarse, " st")}),
		differs("detuning", shown{was.PitchFine, number(was.PitchFine) + " ct"}, shown{now.PitchFine, number(now.PitchFine) + " ct"}),
		differs("warping", flag(was.Warping), flag(now.Warping)),
		differs("warp mode", plain(warpMode(was.WarpMode)), plain(warpMode(now.WarpMode))),
	)
	if was.Warping && now.Warping && !slices.Equal(was.WarpMarkers, now.WarpMarkers) {
		change := edit("warp markers", count(len(was.WarpMarkers), "marker"), count(len(now.WarpMarkers), "marker"))
		change.Message = "warp markers differ"
		changes = append(changes, change)
	}
	return changes
}
