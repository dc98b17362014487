package bridge

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func tracksWithClips(clips ...int) (tracks []api.TrackSummary) {
	for i, count := range clips {
		track := api.TrackSummary{TrackID: api.TrackID(fmt.Sprint("t", i)), ClipCount: count}
		for n := range count {
			track.Clips = append(track.Clips, api.ClipSummary{ClipID: api.ClipID(fmt.Sprint(i, "-", n))})
		}
		tracks = append(tracks, track)
	}
	return tracks
}

func trackPage(surface api.Surface, in api.FindTracksInput, tracks []api.TrackSummary) (api.TrackList, error) {
	whole := api.TrackList{Tracks: withClips(tracks, in.Clips, surface == api.MCP)}
	result, err := turnPage(call{api.Caller{Surface: surface}, api.FindTracks.Operation, &in}, whole)
	list, _ := result.(api.TrackList)
	return list, err
}

func TestAnAgentsPagesFitAndHoldEveryClipOnce(t *testing.T) {
	tracks := tracksWithClips(0, 200, 2000, 3, 200, 0)
	var want, got []api.ClipSummary
	for _, track := range tracks {
		want = append(want, track.Clips...)
	}
	for in := (api.FindTracksInput{Clips: "all"}); ; {
		list, err := trackPage(api.MCP, in, tracks)
		require.NoError(t, err)
		require.LessOrEqual(t, encodedSize(list), api.MaxAgentText)
		for _, track := range list.Tracks {
			got = append(got, track.Clips...)
		}
		if in.Cursor = list.NextCursor; in.Cursor == "" {
			break
		}
	}
	require.Equal(t, want, got)
}

func TestOnlyAnAgentsLongListLeavesOutItsClips(t *testing.T) {
	for _, c := range []struct {
		surface       api.Surface
		clips, listed int
	}{{api.HTTP, 2000, 2000}, {api.MCP, 2000, 0}, {api.MCP, 20, 20}} {
		list, err := trackPage(c.surface, api.FindTracksInput{}, tracksWithClips(c.clips))
		require.NoError(t, err)
		require.Len(t, list.Tracks[0].Clips, c.listed)
		require.Equal(t, c.clips, list.Tracks[0].ClipCount)
		require.Empty(t, list.NextCursor)
	}
}

func TestACursorIsRefusedOnceItsListHasChanged(t *testing.T) {
	first, err := trackPage(api.HTTP, api.FindTracksInput{Paging: api.Paging{Limit: 2}}, tracksWithClips(1, 1, 1))
	require.NoError(t, err)
	next := api.FindTracksInput{Paging: api.Paging{Cursor: first.NextCursor}}
	rest, err := trackPage(api.HTTP, next, tracksWithClips(1, 1, 1))
	require.NoError(t, err)
	require.Equal(t, tracksWithClips(1, 1, 1), append(first.Tracks, rest.Tracks...))

	_, err = trackPage(api.HTTP, next, tracksWithClips(2, 1, 1))
	require.Equal(t, api.CodeStaleID, api.AsError(err).Code)
	for _, cursor := range []string{"x", "-1.a", "9" + first.NextCursor} {
		_, err = trackPage(api.HTTP, api.FindTracksInput{Paging: api.Paging{Cursor: cursor}}, tracksWithClips(1, 1, 1))
		require.Equal(t, api.CodeInvalidArgument, api.AsError(err).Code, cursor)
	}
}

func TestEveryPagedOperationHasItsListAndACursor(t *testing.T) {
	for _, op := range api.Catalogue() {
		if op.Pages != "" {
			_, hasList := op.Output.FieldByName(op.Pages)
			_, hasCursor := op.Output.FieldByName("NextCursor")
			require.True(t, hasList && hasCursor, op.Name)
		}
	}
}
