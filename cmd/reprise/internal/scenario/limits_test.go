package scenario

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/bridge/daemon"
)

func TestOversizedRequestIsRefusedByTheDaemonItself(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.startDaemon()
	address, err := daemon.ReadAddress(r.home)
	require.NoError(t, err)
	for name, body := range map[string]string{
		"size":    `{"objective": "` + strings.Repeat("x", 2*api.MaxRequestBytes) + `"}`,
		"nesting": `{"risks": ` + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + `}`,
		"text":    `{"nextAction": "a", "objective": "` + strings.Repeat("x", api.MaxTextLength+1) + `"}`,
		"list":    `{"risks": [` + strings.Repeat(`"a",`, api.MaxListItems) + `"a"]}`,
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address.URL+"/v1/save_checkpoint", strings.NewReader(body))
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+address.Token)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err, name)
		var failure api.Failure
		require.NoError(t, errors.Join(json.NewDecoder(response.Body).Decode(&failure), response.Body.Close()))
		assert.Equal(t, api.CodeLimitExceeded, failure.Error.Code, name)
		_, err = r.client.CallRaw(t.Context(), api.SaveCheckpoint.Name, []byte(body))
		assert.Equal(t, api.CodeLimitExceeded, api.AsError(err).Code, name)
	}
	assert.Zero(t, call(r, api.GetSessionOrientation, api.None{}).Unfinished.OpenTasks)
}

func TestConnectionPastTheLimitIsRefusedUntilOthersClose(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.startDaemon()
	address, err := daemon.ReadAddress(r.home)
	require.NoError(t, err)
	var idle []net.Conn
	for range 512 {
		conn, err := net.Dial("tcp", strings.TrimPrefix(address.URL, "http://"))
		require.NoError(t, err)
		idle = append(idle, conn)
	}
	refused(r, api.CodeLimitExceeded, api.GetLiveState, api.None{})
	for _, conn := range idle {
		require.NoError(t, conn.Close())
	}
	r.until("room", func() bool { _, err := try(r, api.GetLiveState, api.None{}); return err == nil })
}

func TestPlanPastTheLimitIsRefusedWhileStopWorks(t *testing.T) {
	r := start(t)
	session, err := r.client.Dial(t.Context(), client.SessionOptions{})
	require.NoError(t, err)
	defer session.Close()
	var made atomic.Int64
	planning, ctx := errgroup.WithContext(t.Context())
	planning.SetLimit(60)
	for n := 0; n < 8192 && ctx.Err() == nil; n++ {
		planning.Go(func() error {
			_, err := client.Call(t.Context(), session, api.Play, api.PlayInput{})
			if err == nil {
				made.Add(1)
			} else if api.AsError(err).Code == api.CodeLiveBusy {
				return nil
			}
			return err
		})
	}
	require.ErrorContains(t, planning.Wait(), "1024 plans")
	assert.GreaterOrEqual(t, made.Load(), int64(1024))
	call(r, api.Stop, api.StopInput{})
	require.NoError(t, session.Close())
	r.until("room", func() bool { _, err := try(r, api.Play, api.PlayInput{}); return err == nil })
}

func TestWritePastAFullQueueIsRefusedAndKeepsItsToken(t *testing.T) {
	r := start(t)
	first, bass := plan(r, api.SetTrack, r.mutingBass()), r.track("Bass").TrackID
	waiting := make([]planned[api.SetTrackInput, api.WriteReply], 65)
	var planning sync.WaitGroup
	for i := range waiting {
		planning.Go(func() { waiting[i] = plan(r, api.SetTrack, api.SetTrackInput{TrackID: bass, Solo: new(true)}) })
	}
	planning.Wait()
	require.False(t, t.Failed())
	r.live.ByHand("net.replies.hold = lambda data: b'write_' in data")
	first.walkAway()
	r.live.Until("track('Bass').mute")
	for _, each := range waiting[:64] {
		each.walkAway()
	}
	r.until("a full queue", func() bool {
		return len(call(r, api.GetOperation, api.GetOperationInput{Unsettled: true, Page: api.Page{Limit: 100}}).Operations) == 65
	})
	assert.Equal(t, api.NotExecuted, waiting[64].refused(api.CodeLimitExceeded).Outcome)
	r.live.ByHand("net.heal()")
	r.until("an empty queue", func() bool {
		return len(call(r, api.GetOperation, api.GetOperationInput{Unsettled: true}).Operations) == 0
	})
	_, refusal := waiting[64].confirm()
	assert.Nil(t, refusal)
	assert.Equal(t, true, r.live.See("track('Bass').solo"))
}

func TestClipWithTooManyNotesLeavesTheRestOfTheSetReadable(t *testing.T) {
	r := start(t)
	// The limit is lowered, as the simulator takes long to make 100,000 notes.
	r.live.ByHand(fillBass + "import sys\nsys.modules['Reprise.clips'].MAX_NOTES = 3000\nsys.modules['Reprise.clips'].LONGEST_PAUSE_SECONDS = 1")
	saved := call(r, api.SaveCheckpoint, api.SaveCheckpointInput{Task: api.Task{Objective: "Mix", NextAction: "Listen"}})
	clips := r.track("Bass").Clips
	assert.Equal(t, []bool{true, false}, []bool{clips[0].NotesNotObserved, clips[1].NotesNotObserved})
	assert.Contains(t, refused(r, api.CodeLimitExceeded, api.GetClip, api.GetClipInput{ClipID: clips[0].ClipID}).Message, "3001 notes")
	refused(r, api.CodeLimitExceeded, api.ExportClipMIDI, api.ExportClipMIDIInput{ClipID: clips[0].ClipID})
	assert.NotEmpty(t, allNotes(r, clips[1].ClipID))

	assert.Contains(t, fmt.Sprint(call(r, api.GetChanges, api.GetChangesInput{Since: saved.CheckpointID}).NotObserved), "Verse Bass")
	resumed, err := r.client.CallRaw(t.Context(), api.ResumeSession.Name, nil)
	require.NoError(t, err)
	assert.Contains(t, string(resumed), "notes of clip “Verse Bass”")
	do(r, api.PrepareInstrumentComparison, r.copyingBass())

	r.live.ByHand("clip.remove_notes_extended(127, 1, -100.0, 1000.0)")
	r.until("a recount", func() bool {
		_, err := try(r, api.GetClip, api.GetClipInput{ClipID: clips[0].ClipID})
		return err == nil
	})
}

func TestClipWithTooManyNotesIsNotCountedAtEachReading(t *testing.T) {
	r := start(t)
	r.live.ByHand(fillBass + `import sys
clips = sys.modules['Reprise.clips']
clips.MAX_NOTES, clips.RECOUNT_PAUSE = 3000, 1e9`)
	in := api.GetClipInput{ClipID: r.part("Bass").ClipID}
	refused(r, api.CodeLimitExceeded, api.GetClip, in)
	r.live.ByHand("clip.add_new_notes((Note(1, 0.0, 1.0),))")
	assert.Contains(t, refused(r, api.CodeLimitExceeded, api.GetClip, in).Message, "3001 notes")
}

func TestSetThatUnpacksPastTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var megabyte bytes.Buffer
	packer := gzip.NewWriter(&megabyte)
	_, err := packer.Write(bytes.Repeat([]byte(" "), 1<<20))
	require.NoError(t, errors.Join(err, packer.Close()))
	require.NoError(t, os.WriteFile(r.path("huge.als"), bytes.Repeat(megabyte.Bytes(), 257), 0o600))
	_, stderr, code := r.cli("sim", "--set", r.path("huge.als"))
	assert.Equal(t, 1, code)
	assert.Contains(t, stderr, "limit_exceeded")
}

func TestPruningSparesOpenWorkAndAPrunedTokenNeverRunsAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("pruning is hurried only on Unix")
	}
	r := start(t)
	r.restartDaemon("REPRISE_PRUNE=1")
	forgotten := plan(r, api.SetTrack, r.mutingBass())
	forgotten.applied()
	r.live.ByHand("track('Bass').mute = False")
	copying := plan(r, api.PrepareInstrumentComparison, r.copyingBass())
	id := copying.applied().Comparison.ComparisonID
	pruned := func(id string) func() bool {
		return func() bool {
			_, err := try(r, api.GetOperation, api.GetOperationInput{OperationID: id})
			return err != nil && err.Code == api.CodeNotFound
		}
	}
	r.until("pruning", pruned(forgotten.id))
	forgotten.refused(api.CodePlanExpired)
	assert.Equal(t, false, r.live.See("track('Bass').mute"))

	// A new daemon holds nothing in use, so only the handle keeps the notes as they were.
	part := r.part("Bass")
	before := len(allNotes(r, part.ClipID))
	r.live.ByHand("track('Bass').clip_slots[0].clip.remove_notes_extended(0, 128, -100.0, 1000.0)")
	require.Empty(t, allNotes(r, part.ClipID))
	r.restartDaemon("REPRISE_PRUNE=1")
	for range 2 {
		stopped := call(r, api.Stop, api.StopInput{}).Operation.OperationID
		call(r, api.Stop, api.StopInput{})
		r.until("a pass", pruned(stopped))
	}
	assert.Equal(t, api.Applied, r.settled(copying.id).Outcome)
	assert.Equal(t, before, call(r, api.ExportClipMIDI, api.ExportClipMIDIInput{ClipID: part.ClipID, Since: id}).TotalNotes)
}
