package capture

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

func noted(take string) []live.Value { return []live.Value{{RawMessage: json.RawMessage(take)}} }

func TestAClipThatTakesTheTakesPlaceIsNotTheTake(t *testing.T) {
	c := Capture{Stage: preparing}
	c.hearLease(live.LeaseState{Phase: live.Holding, Notes: noted(`{"clipId":"ours","path":"/take.wav"}`)}, time.Now())
	c.hearLease(live.LeaseState{Phase: live.Ended, Reason: string(trackEdited), Notes: noted(`{"clipId":"other","path":"/loop.wav"}`)}, time.Now())
	assert.Equal(t, live.Take{ClipID: "ours", Path: "/take.wav"}, c.Take)
}

func TestLiveDyingAfterTheTakeEndedInterruptsNothing(t *testing.T) {
	for reason, want := range map[string]Status{ranOut: Complete, "": Interrupted} {
		c := Capture{Stage: launched, Beats: 2, Tempo: 120, Evidence: &Evidence{SampleRate: 1, Frames: 1, Covers: true}}
		c.hearLease(live.LeaseState{Phase: live.Lost, Reason: reason}, time.Now())
		assert.Equal(t, want, c.judge().Status)
	}
}

func TestOnlyArmsThatTheLeaseStillOwesAreLeftovers(t *testing.T) {
	hold := func(track string) live.Hold { return live.Hold{Fact: live.FactOf(track, live.FactArm)} }
	c := Capture{Stage: preparing, Set: handles.SetRef{Epoch: "now"}, Track: handles.TrackRef{ID: "take"}}
	c.hearLease(live.LeaseState{Phase: live.Holding, Holds: []live.Hold{hold("failed"), hold("touched"), hold("restored"), hold("take")}}, time.Now())
	c.hearLease(live.LeaseState{
		Phase: live.Ended, Reason: ranOut, Errors: []string{"could not"}, Holds: []live.Hold{hold("failed")}, LetGo: []live.Hold{hold("touched")},
	}, time.Now())
	open := &live.Set{Epoch: "now"}
	for _, name := range []string{"take", "failed", "touched", "restored"} {
		open.Tracks = append(open.Tracks, live.Track{ID: live.TrackID(name), Name: name, Arm: new(false)})
	}
	assert.Equal(t, []leftover{{live.FactOf("failed", live.FactArm), true, `"failed" is still disarmed`}}, c.leftovers(open, &open.Tracks[0]))
}
