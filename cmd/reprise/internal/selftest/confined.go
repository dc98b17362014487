package selftest

import (
	"context"
	"encoding/json"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

// confined is a daemon through which nothing is confirmed outside the self-test's own Set. A capture names no
// track, so it would record in whichever Set is open, and the daemon moves to another Live when this one quits.
type confined struct {
	client.Conn
	// own is a track of the self-test. Its id, like a token, is good in one Set only.
	own api.TrackID
}

func (c confined) CallRaw(ctx context.Context, name string, args json.RawMessage) (json.RawMessage, error) {
	var in api.Confirm
	if json.Unmarshal(args, &in) == nil && in.ConfirmationToken != "" {
		if err := c.stillOpen(ctx); err != nil {
			return nil, err
		}
	}
	return c.Conn.CallRaw(ctx, name, args)
}

// stillOpen returns an error unless Live has the self-test's track now.
func (c confined) stillOpen(ctx context.Context) error {
	track, err := client.Call(ctx, c.Conn, api.GetTrack, api.GetTrackInput{TrackID: c.own})
	switch {
	case err == nil && track.Live == api.Busy:
		return api.Errorf(api.CodeLiveBusy, "Live has stopped answering")
	case err == nil && track.Live != api.Connected:
		return api.Errorf(api.CodeLiveOffline, "Live has quit")
	case err != nil && api.AsError(err).Code == api.CodeStaleID:
		return api.Errorf(api.CodeStaleID, "the self-test's Set has been closed, or its track deleted")
	}
	return err
}
