package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live/names"
)

// briefListBytes is the size past which an agent's list of tracks leaves out the clips, unless it asks for them.
const briefListBytes = 20_000

var _ = handle(api.FindTracks, (*Bridge).listTracks)

func (b *Bridge) listTracks(ctx context.Context, c call, in api.FindTracksInput) (api.TrackList, error) {
	set, observed, why, err := b.nowOrLast(ctx, b.observer.Parts)
	out := api.TrackList{Observed: observed, Reason: why}
	if err != nil || set == nil {
		return out, err
	}
	for i := range set.Tracks {
		if track := &set.Tracks[i]; names.Has(track.Name, in.Query) {
			out.Tracks = append(out.Tracks, trackSummary(track))
			b.shown.NoteTrack(c.Client, track)
		}
	}
	out.Tracks = withClips(out.Tracks, in.Clips, c.Surface == api.MCP)
	return out, nil
}

// withClips leaves the tracks with the clips that were asked for, in pieces that each fit an agent's page.
func withClips(tracks []api.TrackSummary, asked string, forAgent bool) (listed []api.TrackSummary) {
	none := asked == "none" || asked == "" && forAgent && encodedSize(tracks) > briefListBytes
	for _, track := range tracks {
		if none {
			track.Clips = nil
		}
		if forAgent {
			listed = append(listed, inPieces(track)...)
		} else {
			listed = append(listed, track)
		}
	}
	return listed
}

func inPieces(track api.TrackSummary) (pieces []api.TrackSummary) {
	for sizes := encodedSizes(track.Clips); ; {
		piece, count := track, fitting(sizes, agentPageBytes-leastPageBytes)
		piece.Clips, track.Clips, sizes = track.Clips[:count], track.Clips[count:], sizes[count:]
		if pieces = append(pieces, piece); len(sizes) == 0 {
			return pieces
		}
	}
}
