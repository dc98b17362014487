package capture

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/capture/take"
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
		c := Capture{Stage: launched, Beats: 2, Tempo: 120, Evidence: &take.Evidence{SampleRate: 1, Frames: 1, Covers: true}}
		c.hearLease(live.LeaseState{Phase: live.Lost, Reason: reason}, time.Now())
		assert.Equal(t, want, c.judge().Status)
	}
}

func TestASideThatWasEverOnDuringTheTakeWasHeard(t *testing.T) {
	c := Capture{Stage: preparing, Sides: []Side{{Letter: "A"}, {Letter: "B"}}}
	c.hearLease(live.LeaseState{Phase: live.Holding, Notes: slices.Concat(noted("null"), noted("null"), noted("true"), noted("null"))}, time.Now())
	c.hearLease(live.LeaseState{Phase: live.Ended, StartedAt: 1, Notes: slices.Concat(noted("null"), noted("32"), noted("null"), noted("true"))}, time.Now())
	assert.Equal(t, []Side{{Letter: "A"}, {Letter: "B", Heard: true}}, c.Sides)
	assert.Equal(t, new(live.Beats(32)), c.StartBeats)
}

func TestNewsThatComesAfterTheEndChangesNothing(t *testing.T) {
	c := Capture{Stage: launched}
	c.hearLease(live.LeaseState{Phase: live.Ended, Reason: ranOut}, time.Now())
	c.hearLease(live.LeaseState{Phase: live.Holding}, time.Now())
	assert.False(t, c.underWay())
}
