package demo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/live"
)

// part is the clip that the demo compares.
type part struct {
	api.Part
	name  string
	notes int
	// arranged is true of an Arrangement clip, which is heard for only a moment unless it is looped.
	arranged bool
	score    int
}

// choosePart finds the MIDI clip that makes the best example: one that sounds, loops in the Session, and is a bass if there is one.
func (s *Stage) choosePart(ctx context.Context, tracks []api.TrackSummary) (best part, err error) {
	for _, listed := range tracks {
		if listed.Kind != "midi" || len(listed.Clips) == 0 {
			continue
		}
		track, err := client.Call(ctx, s.client, api.GetTrack, api.GetTrackInput{TrackID: listed.TrackID})
		if err != nil {
			return best, err
		}
		clip, err := client.Call(ctx, s.client, api.GetClip, api.GetClipInput{ClipID: listed.Clips[0].ClipID})
		if err != nil {
			return best, err
		}
		if *track.Frozen || clip.TotalNotes == nil {
			continue
		}
		found := part{api.Part{TrackID: track.TrackID, ClipID: clip.ClipID}, track.Name, *clip.TotalNotes, clip.Location != "session", 1}
		for _, merit := range []bool{
			found.notes > 0,
			slices.ContainsFunc(track.Devices, func(d api.DeviceSummary) bool { return d.Kind == "instrument" && d.Active }),
			!*track.Mute && !clip.Muted,
			!found.arranged,
			strings.Contains(strings.ToLower(track.Name), "bass"),
		} {
			if found.score *= 2; merit {
				found.score++
			}
		}
		if found.score > best.score {
			best = found
		}
	}
	if best.score == 0 {
		return best, errors.New("this Set has no MIDI clip on a track that can be copied")
	}
	return best, nil
}

// setScene describes the Set, picks the part, and clears solos that would hide it. It returns the number of tracks too.
func (s *Stage) setScene(ctx context.Context) (chosen part, tracks int, err error) {
	state, err := client.Call(ctx, s.client, api.GetLiveState, api.None{})
	if err != nil {
		return chosen, 0, err
	}
	list, err := client.Call(ctx, s.client, api.ListTracks, api.None{})
	if err != nil {
		return chosen, 0, err
	}
	if chosen, err = s.choosePart(ctx, list.Tracks); err != nil {
		return chosen, 0, err
	}
	tracks = ownTracks(list)
	s.sayf("Live %s (%s, pid %d) has %d tracks at %.4g BPM. The daemon is pid %d.",
		state.LiveVersion, state.Label, s.live.Process.Pid, tracks, *state.TempoBPM, s.daemon.Process.Pid)
	for _, track := range list.Tracks {
		if track.Solo != nil && *track.Solo {
			reply, err := client.Do(ctx, s.client, api.SetTrack, api.SetTrackInput{TrackID: track.TrackID, Solo: new(false)})
			if err != nil {
				return chosen, 0, err
			}
			s.sayf("%s was soloed; taking that off in the simulator: %s.", live.Quote(track.Name), reply.Operation.Outcome)
		}
	}
	return chosen, tracks, nil
}

func ownTracks(list api.TrackList) (count int) {
	for _, track := range list.Tracks {
		if track.Kind != "return" && track.Kind != "main" {
			count++
		}
	}
	return count
}

// PrepareShootOut sets a comparison of a few sounds playing, for a person to take over.
func (s *Stage) PrepareShootOut(ctx context.Context) error {
	const sounds = 3
	chosen, _, err := s.setScene(ctx)
	if err != nil {
		return err
	}
	found, err := client.Call(ctx, s.client, api.SearchBrowser, api.SearchBrowserInput{Query: "bass"})
	if err != nil {
		return err
	}
	request := api.PrepareComparisonInput{Part: chosen.Part, Name: chosen.name + " sounds"}
	for _, item := range found.Items[:min(sounds, len(found.Items))] {
		request.Candidates = append(request.Candidates, api.Candidate{BrowserPath: item.BrowserPath})
	}
	prepared, err := client.Do(ctx, s.client, api.PrepareInstrumentComparison, request)
	if err == nil {
		_, err = client.Follow(ctx, s.client, prepared.Operation.OperationID)
	}
	if err != nil {
		return err
	}
	if _, err := client.Do(ctx, s.client, api.Play, api.PlayInput{ComparisonID: prepared.Comparison.ComparisonID, Loop: chosen.arranged}); err != nil {
		return err
	}
	return s.show(ctx, "comparisons")
}
