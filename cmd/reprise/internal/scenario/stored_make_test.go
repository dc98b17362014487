package scenario

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite" // the driver

	"github.com/reprise-live/reprise/bridge/api"
)

// storedPlace takes the place of the test's folder in a stored home.
const storedPlace = "/music"

// storeHome does some of every kind of work, stores the home, and returns the calls that read all of it.
func storeHome(t *testing.T, stored string) []reading {
	r := newRig(t)
	r.startLive("")
	r.startDaemon()
	r.connected()
	r.live.Command("save " + r.path("sketch.als"))
	var readings []reading
	ask := func(call string, pairs ...string) {
		arguments := map[string]any{}
		for pair := range slices.Chunk(pairs, 2) {
			arguments[pair[0]] = pair[1]
		}
		readings = append(readings, reading{Call: call, Arguments: arguments})
	}

	r.live.ByHand("song.tempo = 480\ntrack('Bass').clip_slots[0].clip.loop_end = 4.0")
	kept, blind := r.storeKept()
	ask(api.GetInstrumentComparison.Name, "comparisonId", kept.ComparisonID)
	comparison, more := r.storeListening()
	blind = append(blind, more...)
	for _, id := range blind {
		ask(api.GetBlindTest.Name, "blindTestId", id)
	}
	for _, take := range slices.Concat(kept.Takes, comparison.Takes) {
		ask(audioCall, "id", take.AudioID)
	}
	for _, name := range []string{"Released", "Kept"} {
		id := r.captured(r.launchTake(api.CaptureInput{Name: name, Beats: 1})).CaptureID
		if name == "Released" {
			do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id})
		}
		ask(api.GetLiveAudioCapture.Name, "captureId", id)
		ask(api.AnalyzeAudioFile.Name, "captureId", id)
		ask(audioCall, "id", r.capture(id).AudioID)
	}
	call(r, api.Stop, api.StopInput{})
	r.learnPad("2", "90 25 7f")

	done := []api.Claim{{Text: "Levels are matched", Evidence: []string{comparison.ComparisonID}}}
	for _, in := range []api.SaveCheckpointInput{
		{Task: api.Task{Objective: "Sketch the drums", NextAction: "Nothing"}, Close: true},
		{Task: api.Task{Objective: "Pick a bass", NextAction: "Match levels", Constraints: []string{"Keep the notes"}}},
		{Task: api.Task{Objective: "Pick a bass", NextAction: "Ask which is best", Completed: done}},
	} {
		id := call(r, api.SaveCheckpoint, in).CheckpointID
		ask(api.ResumeSession.Name, "checkpointId", id)
		ask(api.GetChanges.Name, "since", id)
	}
	r.saveSong()
	r.crashWith(hookAndFader)
	require.Len(t, r.lostWork(), 2)
	r.storeMishaps()

	bass := call(r, api.GetTrack, api.GetTrackInput{TrackID: *comparison.Original.TrackID})
	ask(api.GetTrack.Name, "trackId", string(bass.TrackID))
	ask(api.GetDevice.Name, "deviceId", string(bass.Devices[0].DeviceID))
	ask(api.GetClip.Name, "clipId", string(bass.Clips[0].ClipID))
	ask(api.GetInstrumentComparison.Name, "comparisonId", comparison.ComparisonID)
	ask(api.GetChanges.Name, "since", comparison.ComparisonID)
	for _, name := range []string{
		api.GetLiveState.Name, api.ListTracks.Name, api.GetSessionOrientation.Name, api.GetInstrumentComparison.Name,
		api.GetLiveAudioCapture.Name, api.GetMIDIMappings.Name, api.GetOperation.Name, api.ResumeSession.Name,
		api.GetTimeline.Name, api.GetLostWork.Name,
	} {
		ask(name)
	}
	r.awaitStoredEndings()
	r.stopDaemon()
	r.storeWithoutItsPlace(stored)
	return readings
}

// storeKept makes a comparison from a recipe, matches its levels, votes on it and keeps the winner.
func (r *rig) storeKept() (comparison *api.Comparison, blind []string) {
	id := r.bassRound(api.Candidate{
		BrowserPath: []string{"Audio Effects", "Auto Filter", "Dull.adv"}, Bypass: []string{"Auto Filter"}, Name: "Dark",
		Parameters: []api.RecipeSetting{{Device: "Dull", Name: "Frequency", Display: "800 Hz"}},
	})
	levelled{r, id, api.MatchLevelsInput{ComparisonID: id}}.loop().matched()
	test := call(r, api.StartBlindTest, api.StartBlindTestInput{ComparisonID: id, Trials: 1}).BlindTest.BlindTestID
	call(r, api.VoteBlindTest, api.VoteBlindTestInput{BlindTestID: test, Trial: 1, Choice: "1"})
	return do(r, api.KeepCandidate, api.KeepCandidateInput{ComparisonID: id, Choice: "B"}).Comparison, []string{test}
}

// storeListening makes a comparison with matched levels, an opinion, and a finished and a running blind test.
func (r *rig) storeListening() (comparison *api.Comparison, blind []string) {
	l := r.compareOffsets(3).loop()
	l.matched()
	call(r, api.AnnotateComparison, api.AnnotateComparisonInput{ComparisonID: l.id, Letter: "B", Remark: "Rounder, größer", Favourite: new(true)})
	do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: l.id, Choice: "B"})
	for trials := 1; trials <= 2; trials++ {
		id := call(r, api.StartBlindTest, api.StartBlindTestInput{ComparisonID: l.id, Trials: trials}).BlindTest.BlindTestID
		call(r, api.VoteBlindTest, api.VoteBlindTestInput{BlindTestID: id, Trial: 1, Choice: "1"})
		blind = append(blind, id)
	}
	return l.now(), blind
}

// storeMishaps leaves a refused, a partial, a resolved and an unknown operation, a finished comparison, and no Live.
func (r *rig) storeMishaps() {
	renaming := plan(r, api.SetTrack, api.SetTrackInput{TrackID: r.track("Released").TrackID, Name: new("Old")})
	r.live.ByHand("song.delete_track(index('Released'))")
	_, refusal := renaming.confirm()
	require.Equal(r.t, api.NotExecuted, refusal.Operation.Outcome)

	drums := api.PrepareComparisonInput{Part: r.part("Drums"), Name: "Other drums"}
	id := do(r, api.PrepareInstrumentComparison, drums).Comparison.ComparisonID
	do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "original", Finish: true})

	r.crashAt("after-settling", api.PrepareInstrumentComparison.Name, "2")
	sounds := r.search("bass").Items
	round := plan(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{
		Part: r.part("Chords"), Name: "Keys", Candidates: []api.Candidate{{BrowserPath: sounds[0].BrowserPath}, {BrowserPath: sounds[1].BrowserPath}},
	})
	round.walkAway()
	r.crashed()
	r.startDaemon()
	require.Equal(r.t, api.Partial, r.settled(round.id).Outcome)
	r.saveSong()

	for _, resolve := range []bool{true, false} {
		copying := plan(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part("Other drums"), Name: "Third drums"})
		r.live.ByHand(`ui.crash_at(1, "Song.duplicate_track")`)
		_, refusal := copying.confirm()
		require.Equal(r.t, api.Unknown, refusal.Outcome)
		if resolve {
			call(r, api.ResolveOperation, api.ResolveOperationInput{OperationID: copying.id, Note: "There is no copy"})
			do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: refusal.Operation.HandleID, Choice: "original", Finish: true})
			r.startLive(r.path("song.als"))
			r.connected()
			call(r, api.ResumeSession, api.ResumeInput{})
		}
	}
	r.until("every lease", func() bool {
		return !slices.ContainsFunc(call(r, api.GetOperation, api.GetOperationInput{}).Operations, func(o api.OperationRecord) bool {
			return slices.ContainsFunc(o.Leases, func(l api.Lease) bool { return l.State == "held" })
		})
	})
}

// awaitStoredEndings waits until the last crash is on record. Until then it is dated by a file's time, which no copy keeps.
func (r *rig) awaitStoredEndings() {
	db, err := sql.Open("sqlite", filepath.Join(r.home, "reprise.db"))
	require.NoError(r.t, err)
	defer db.Close()
	r.until("the last crash", func() bool {
		var unended int
		return db.QueryRow(`SELECT count(*) FROM handles WHERE kind = 'opening' AND open`).Scan(&unended) == nil && unended == 0
	})
}

// fileHistoryID is the id under which a home keeps the saves at a path.
func fileHistoryID(path string) string {
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf("file_%x", sum[:16])
}

// storeWithoutItsPlace copies what a home remembers, leaving out secrets and the folder that it was made in.
func (r *rig) storeWithoutItsPlace(stored string) {
	db, err := sql.Open("sqlite", filepath.Join(r.home, "reprise.db"))
	require.NoError(r.t, err)
	for _, table := range []string{"handles", "operations", "blobs", "last_readings", "settings"} {
		_, err := db.Exec(`UPDATE `+table+` SET body = CAST(replace(CAST(body AS TEXT), ?, ?) AS BLOB)`, r.dir, storedPlace)
		require.NoError(r.t, err)
	}
	for _, name := range []string{"sketch.als", "song.als"} {
		_, err := db.Exec(`UPDATE handles SET id = ? WHERE id = ?`, fileHistoryID(storedPlace+"/"+name), fileHistoryID(r.path(name)))
		require.NoError(r.t, err)
	}
	_, err = db.Exec(`UPDATE moves SET from_path = replace(from_path, ?1, ?2), to_path = replace(to_path, ?1, ?2); VACUUM`, r.dir, storedPlace)
	require.NoError(r.t, err)
	require.NoError(r.t, db.Close())

	require.NoError(r.t, fs.WalkDir(os.DirFS(r.home), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.ContainsFunc([]string{"reprise.db", "format.json", "live/*.log", "captures/*", "takes/*/*"}, func(pattern string) bool {
			matches, _ := filepath.Match(pattern, name)
			return matches
		}) {
			return err
		}
		text, err := os.ReadFile(filepath.Join(r.home, name))
		require.NoError(r.t, err)
		if filepath.Ext(name) == ".log" {
			text = bytes.ReplaceAll(text, []byte(r.dir), []byte(storedPlace))
		}
		require.False(r.t, bytes.Contains(text, []byte(os.TempDir()+"/")), "%s names a temporary folder", name)
		require.NoError(r.t, os.MkdirAll(filepath.Dir(filepath.Join(stored, name)), 0o755))
		return os.WriteFile(filepath.Join(stored, name), text, 0o644)
	}))
}
