package scenario

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live/sim/simtest"
)

// Each benchmark repeats its own work and reports medians, so run them with -benchtime 1x.
const (
	benchTracks, benchNotes, benchParameters = 64, 32768, 6144

	readRounds   = 9
	switchRounds = 300

	tick = 10 * time.Millisecond
)

// largeSet starts a daemon on a Set of so many tracks, each with 512 notes and 96 parameters.
func largeSet(b *testing.B, tracks int, scripts ...string) *rig {
	r := newRig(b)
	r.live = simtest.Start(b, simtest.Options{Home: r.home, Temp: r.dir, Scripts: scripts})
	// The hand's network faults wrap every socket call, which would be charged to the scripts.
	r.live.ByHand("import socket; del socket.socket.sendto, socket.socket.recvfrom")
	r.live.ByHand(fmt.Sprintf("ui.add_tracks(%d)", tracks))
	for range 3 {
		r.live.ByHand("song.delete_track(0)")
	}
	r.startDaemon()
	r.connected()
	return r
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func timed(work func()) float64 {
	began := time.Now()
	work()
	return float64(time.Since(began)) / float64(time.Millisecond)
}

func report(b *testing.B, figures map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, figure := range figures {
		b.ReportMetric(figure, unit)
	}
}

// reads gathers how long reads took, and how long each held Live's main thread at a stretch.
type reads struct{ ms, longest, cpu []float64 }

func (s *reads) add(r *rig, script string, read func() float64) {
	r.live.ByHand("ui.reset_timing()")
	s.ms = append(s.ms, read())
	var timing map[string]float64
	r.live.SeeInto(fmt.Sprintf("ui.timing(%q)", script), &timing)
	s.longest, s.cpu = append(s.longest, 1000*timing["longest_seconds"]), append(s.cpu, 1000*timing["cpu_seconds"])
}

// forget leaves neither the script nor the daemon knowing anything of the Set.
func (r *rig) forget() {
	r.killDaemon()
	for _, pattern := range []string{"reprise.db*", "format.json"} {
		files, _ := filepath.Glob(filepath.Join(r.home, pattern))
		for _, file := range files {
			require.NoError(r.t, os.Remove(file))
		}
	}
	r.live.Command("reload")
	r.startDaemon()
}

// readWhole times a checkpoint, which reads the whole Set and puts it on disk.
func (r *rig) readWhole() float64 {
	return timed(func() {
		call(r, api.SaveCheckpoint, api.SaveCheckpointInput{Task: api.Task{Objective: "Measure", NextAction: "Resume"}})
	})
}

func BenchmarkSwitchBesidePeer(b *testing.B) {
	r := largeSet(b, benchTracks, peerScriptCopy(b))
	peer := startPeer(r)
	id := do(r, api.AdoptInstrumentComparison, api.AdoptComparisonInput{Original: r.part("Track 4"), Alternative: new(r.part("Track 5"))}).Comparison.ComparisonID
	session, err := r.client.Dial(b.Context(), client.SessionOptions{Name: "benchmark"})
	require.NoError(b, err)
	defer session.Close()
	chance := rand.New(rand.NewPCG(1, 1))
	// Each kind of switch meets every phase of the tick once, in a random order, so that luck does not move its median.
	phases := [3][]int{chance.Perm(switchRounds), chance.Perm(switchRounds), chance.Perm(switchRounds)}
	await := func(phase int) { time.Sleep(2*tick + tick*time.Duration(phase)/switchRounds) }
	verified := func(reply api.ComparisonReply, err error) {
		require.NoError(b, err)
		require.Equal(b, api.Matched, reply.Operation.Readback)
	}
	var theirs, confirms, presses []float64
	for round := range switchRounds {
		await(phases[0][round])
		theirs = append(theirs, peer(map[string]int{"heard": round % 2}).MS)
		planned := plan(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "B"})
		await(phases[1][round])
		confirms = append(confirms, timed(func() { verified(client.Call(b.Context(), session, planned.op, planned.in)) }))
		await(phases[2][round])
		presses = append(presses, timed(func() {
			verified(client.Call(b.Context(), session, api.Press, api.PressInput{ComparisonID: id, Choice: "A"}))
		}))
	}
	report(b, map[string]float64{
		"peer-ms": median(theirs), "confirm-ms": median(confirms), "press-ms": median(presses),
		"confirm/peer": median(confirms) / median(theirs), "press/peer": median(presses) / median(theirs),
	})
}

// BenchmarkSwitchOnASlowDisk adds to each sync what a Mac's takes, and finds how many of those the mute and the reply wait for.
func BenchmarkSwitchOnASlowDisk(b *testing.B) {
	const added, presses = 10 * time.Millisecond, 100
	r := largeSet(b, benchTracks)
	id := do(r, api.AdoptInstrumentComparison, api.AdoptComparisonInput{Original: r.part("Track 4"), Alternative: new(r.part("Track 5"))}).Comparison.ComparisonID
	r.live.ByHand("import time; switched = []; track('Track 4').add_mute_listener(lambda: switched.append(time.time()))")
	chance, toMute, toReply := rand.New(rand.NewPCG(1, 1)), map[time.Duration][]float64{}, map[time.Duration][]float64{}
	for _, delay := range []time.Duration{0, added, added, 0} {
		r.restartDaemon("REPRISE_SLOW_SYNC=" + delay.String())
		r.connected()
		session, err := r.client.Dial(b.Context(), client.SessionOptions{Name: "benchmark"})
		require.NoError(b, err)
		var pressed []time.Time
		for n, phase := range chance.Perm(presses) {
			time.Sleep(2*tick + tick*time.Duration(phase)/presses)
			pressed = append(pressed, time.Now())
			toReply[delay] = append(toReply[delay], timed(func() {
				_, err := client.Call(b.Context(), session, api.Press, api.PressInput{ComparisonID: id, Choice: string(rune('B' - n%2))})
				require.NoError(b, err)
			}))
		}
		session.Close()
		r.live.Until(fmt.Sprint("len(switched) == ", presses))
		var switched []float64
		r.live.SeeInto("switched", &switched)
		r.live.ByHand("switched.clear()")
		for n, at := range switched {
			toMute[delay] = append(toMute[delay], 1000*at-float64(pressed[n].UnixMicro())/1000)
		}
	}
	syncs := func(times map[time.Duration][]float64) float64 {
		return (median(times[added]) - median(times[0])) / float64(added.Milliseconds())
	}
	report(b, map[string]float64{
		"mute-ms": median(toMute[0]), "slow-mute-ms": median(toMute[added]), "syncs-before-mute": syncs(toMute),
		"reply-ms": median(toReply[0]), "slow-reply-ms": median(toReply[added]), "syncs-before-reply": syncs(toReply),
	})
}

func BenchmarkReadBesidePeer(b *testing.B) {
	r := largeSet(b, benchTracks, peerScriptCopy(b))
	peer := startPeer(r)
	var best reads
	for _, batch := range []int{4, 8, 16, 32, 64} {
		var theirs reads
		for range readRounds {
			theirs.add(r, peerScript, func() float64 {
				answer := peer(map[string]int{"batch": batch})
				require.Equal(b, []int{benchNotes, benchParameters}, []int{answer.Notes, answer.Parameters})
				return answer.MS
			})
		}
		b.Logf("peer, %d tracks at a time: %.0f ms, longest callback %.1f ms, %.0f ms of CPU in Live",
			batch, median(theirs.ms), median(theirs.longest), median(theirs.cpu))
		if best.ms == nil || median(theirs.ms) < median(best.ms) {
			best = theirs
		}
	}
	var first, resumed reads
	for round := range readRounds {
		r.forget()
		first.add(r, "Reprise", r.readWhole)
		r.live.ByHand(fmt.Sprintf("ui.unheard(lambda: song.tracks[40].clip_slots[0].clip.remove_notes_extended(0, 128, %d.0, 0.25))", round))
		resumed.add(r, "Reprise", func() float64 {
			return timed(func() { require.Len(b, call(r, api.ResumeSession, api.ResumeInput{}).OutsideEdits, 1) })
		})
	}
	b.Logf("CPU in Live: first read %.0f ms, resume %.0f ms", median(first.cpu), median(resumed.cpu))
	longest := max(median(first.longest), median(resumed.longest))
	report(b, map[string]float64{
		"peer-ms": median(best.ms), "first-ms": median(first.ms), "resume-ms": median(resumed.ms),
		"first/peer": median(first.ms) / median(best.ms), "resume/peer": median(resumed.ms) / median(best.ms),
		"peer-callback-ms": median(best.longest), "callback-ms": longest, "callback/peer": longest / median(best.longest),
	})
}

// megabytes reads one of the daemon's memory figures from the system.
func (r *rig) megabytes(field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.daemon.Process.Pid))
	if err != nil {
		r.t.Skip("memory is measured on Linux only")
	}
	kilobytes, err := strconv.ParseFloat(regexp.MustCompile(field + `:\s*(\d+)`).FindStringSubmatch(string(status))[1], 64)
	require.NoError(r.t, err)
	return kilobytes * 1024 / 1e6
}

// BenchmarkIdle leaves out the timeline, which has a share of its own.
func BenchmarkIdle(b *testing.B) {
	r := largeSet(b, benchTracks)
	r.watch("off")
	r.readWhole()
	call(r, api.ResumeSession, api.ResumeInput{})
	percentOfCore := func() float64 {
		var idle reads
		idle.add(r, "Reprise", func() float64 { return timed(func() { time.Sleep(20 * time.Second) }) })
		return 100 * idle.cpu[0] / idle.ms[0]
	}
	figures := map[string]float64{"script-%core": percentOfCore(), "daemon-MB": r.megabytes("VmRSS")}
	// For minutes after a write the script looks for the next on every tick.
	do(r, api.SetTrack, api.SetTrackInput{TrackID: r.track("Track 4").TrackID, Mute: new(true)})
	figures["after-write-%core"] = percentOfCore()
	report(b, figures)
}

func BenchmarkTenTimesTheSet(b *testing.B) {
	small, large := largeSet(b, benchTracks), largeSet(b, 10*benchTracks)
	times, peaks := map[*rig][]float64{}, map[*rig][]float64{}
	// They take turns, so that a change in the machine's speed falls on both.
	for range 5 {
		for _, r := range []*rig{small, large, small} {
			r.forget()
			times[r], peaks[r] = append(times[r], r.readWhole()), append(peaks[r], r.megabytes("VmHWM"))
		}
	}
	report(b, map[string]float64{
		"small-ms": median(times[small]), "large-ms": median(times[large]), "time-ratio": median(times[large]) / median(times[small]),
		"small-MB": median(peaks[small]), "large-MB": median(peaks[large]), "memory-ratio": median(peaks[large]) / median(peaks[small]),
	})
}

func BenchmarkStartWithALongJournal(b *testing.B) {
	empty, long := newRig(b), largeSet(b, 4)
	id := do(long, api.SetTrack, api.SetTrackInput{TrackID: long.track("Track 4").TrackID, Mute: new(true)}).Operation.OperationID
	long.killDaemon()
	long.live.Kill()
	store, err := handles.Open(long.home, func(string, string) {})
	require.NoError(b, err)
	operation, err := handles.GetOperation(store, id)
	require.NoError(b, err)
	require.NoError(b, store.Update(func(tx *handles.Tx) (err error) {
		for n := 1; n < 100_000 && err == nil; n++ {
			operation.ID, operation.TokenHash = handles.NewID("op"), handles.NewID("token")
			err = tx.PutOperation(operation)
		}
		return err
	}))
	require.NoError(b, store.Close())

	times := map[*rig][]float64{}
	for range 21 {
		for _, r := range []*rig{empty, long} {
			times[r] = append(times[r], timed(func() {
				r.startDaemon()
				call(r, api.GetOperation, api.GetOperationInput{})
			}))
			r.killDaemon()
		}
	}
	report(b, map[string]float64{"empty-ms": median(times[empty]), "long-ms": median(times[long]), "long/empty": median(times[long]) / median(times[empty])})
}
