package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/live"
)

// lose has the producer save, play in a clip, and lose it as Live is killed. No client reads the clip before that.
func (t *story) lose(ctx context.Context) error {
	song := filepath.Join(t.dir, "Demo.als")
	if err := t.tell("save", song); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(t.dir, producerName, cueFile), nil, 0o600); err != nil {
		return err
	}
	if err := until(ctx, "the timeline to see the new clip", func() (bool, error) {
		timeline, err := client.Call(ctx, t.client, api.GetTimeline, api.GetTimelineInput{})
		for _, moment := range timeline.Entries {
			for _, change := range moment.Changes {
				if change.New == hookName {
					t.sayf("   The Set is saved. Then the producer plays in a clip, and the timeline sees it: %s.", change.Message)
					return true, nil
				}
			}
		}
		return false, err
	}); err != nil {
		return err
	}
	kill(t.live)
	t.sayf("   Killed Live (pid %d), and opened the saved Set again.", t.live.Process.Pid)
	if err := t.startLive(ctx, song); err != nil {
		return err
	}
	return t.awaitLive(ctx)
}

func (t *story) getBack(ctx context.Context) error {
	resumed, err := client.Call(ctx, t.client, api.ResumeSession, api.ResumeInput{})
	if err != nil {
		return err
	}
	t.sayf("   resume_session: liveStop is %s, with %d in lostWork.\n", resumed.LiveStop, len(resumed.LostWork))
	if err := t.show(ctx, "recover", "--yes"); err != nil {
		return err
	}
	list, err := client.Call(ctx, t.client, api.ListTracks, api.None{})
	if err != nil {
		return err
	}
	var found []string
	for _, track := range list.Tracks {
		for _, listed := range track.Clips {
			if listed.Name != hookName {
				continue
			}
			clip, err := client.Call(ctx, t.client, api.GetClip, api.GetClipInput{ClipID: listed.ClipID})
			if err != nil {
				return err
			}
			found = append(found, fmt.Sprintf("   %s is back on %s, with %d notes.", live.Quote(hookName), live.Quote(track.Name), *clip.TotalNotes))
		}
	}
	if len(found) != 1 {
		return errors.New("the clip did not come back exactly once")
	}
	t.say(found[0])
	return nil
}
