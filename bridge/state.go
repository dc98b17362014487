package bridge

import (
	"context"
	"path"
	"strconv"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

var (
	_ = handle(api.GetLiveState, (*Bridge).getLiveState)
	_ = handle(api.UseLive, (*Bridge).useLive)
)

// connection tells what a reading's error, which may be nil, says about Live.
func connection(err error) api.Connection {
	switch {
	case err == nil:
		return api.Connected
	case fault.Is(err, fault.LiveBusy):
		return api.Busy
	default:
		return api.Offline
	}
}

// nowOrLast reads Live, or else returns the last reading, which is nil if there has been none. why says why Live gave nothing.
func (b *Bridge) nowOrLast(ctx context.Context, read func(context.Context) (*live.Set, error)) (set *live.Set, observed api.Observed, why string, err error) {
	look, err := b.observer.Look(ctx, read)
	if look.Silence != nil {
		why = look.Silence.Error()
	}
	return look.Set, observedOf(look), why, err
}

func observedOf(look handles.Look) api.Observed {
	observed := api.Observed{Live: connection(look.Silence)}
	if look.Set != nil {
		observed.ObservedAt = &look.Set.At
	}
	return observed
}

func (b *Bridge) getLiveState(ctx context.Context, _ call, _ api.None) (out api.LiveState, err error) {
	var set *live.Set
	if set, out.Observed, out.Reason, err = b.nowOrLast(ctx, b.observer.Outline); err != nil {
		return out, err
	}
	if set != nil {
		song := set.Song
		out.SetPath, out.SetName = &song.Path, new(setName(song.Path))
		out.TempoBPM, out.Playing, out.Recording = &song.Tempo, &song.Playing, &song.Recording
		out.StateVersion, out.SetFingerprint = new(int64(b.link.StateVersion())), new(set.Fingerprint())
	}
	out.Storage = publicFault(b.store.Trouble(), false)
	if watch, err := b.watch(); err == nil && watch.State != "on" {
		out.Watch = &watch
	}
	running, inUse := b.link.Running()
	for _, conn := range running {
		instance := api.LiveInstance{
			PID: conn.PID, Label: conn.Label, LiveVersion: conn.LiveVersion.String(), ScriptVersion: strconv.Itoa(conn.Version), InUse: conn == inUse,
		}
		if conn == inUse {
			out.Label, out.LiveVersion, out.OpenedAt = instance.Label, instance.LiveVersion, new(conn.AnnouncedAt.Time().UTC())
			if set != nil && set.Epoch == conn.Epoch {
				instance.SetPath = set.Song.Path
			}
		} else if values, err := conn.Facts(ctx, live.OfSong(live.FactPath)); err == nil {
			instance.SetPath, _ = live.As[string](values[0])
		}
		out.Instances = append(out.Instances, instance)
	}
	return out, nil
}

func (b *Bridge) useLive(ctx context.Context, c call, in api.UseLiveInput) (api.LiveState, error) {
	if err := b.link.Use(in.PID); err != nil {
		return api.LiveState{}, err
	}
	return b.getLiveState(ctx, c, api.None{})
}

// setName returns the name of the Set at a path, which may be another system's. An unsaved Set has none.
func setName(file string) string {
	base := live.FileName(file)
	return strings.TrimSuffix(base, path.Ext(base))
}
