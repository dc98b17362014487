package capture

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/capture/take"
)

// Status is a capture's state in one word.
type Status string

// The statuses. Only Complete proves a whole recording.
const (
	Recording   Status = "recording"
	Stopping    Status = "stopping"
	Finalizing  Status = "finalizing"
	Complete    Status = "complete"
	Partial     Status = "partial"
	Unverified  Status = "unverified"
	Interrupted Status = "interrupted"
	Cancelled   Status = "cancelled"
	Failed      Status = "failed"
)

// Reason is a stable word for why a capture is not simply complete.
type Reason = take.Reason

// What can end a take early, or keep it from starting.
const (
	playbackStopped Reason = "playback_stopped"
	tempoChanged    Reason = "tempo_changed"
	sceneLaunched   Reason = "scene_launched"
	trackEdited     Reason = "track_edited"
	trackMoved      Reason = "track_moved"
	sourceDeleted   Reason = "source_deleted"
	trackDeleted    Reason = "track_deleted"
	otherRecording  Reason = "other_recording"
	deadlinePassed  Reason = "deadline_passed"
	scriptUnloaded  Reason = "script_unloaded"
	liveExited      Reason = "live_exited"
	scriptFailed    Reason = "script_failed"
	cancelled       Reason = "cancelled"
	neverStarted    Reason = "never_started"
	notLaunched     Reason = "not_launched"
)

// What a file can show. A [take.Obstacle] has the reasons why it cannot be read.
const (
	digitalSilence Reason = "digital_silence"
	noAudioDevice  Reason = "no_audio_device"
	takeStopped    Reason = "take_stopped"
	fileShort      Reason = "file_short"
)

var sentences = map[Reason]string{
	playbackStopped: "Playback stopped.",
	tempoChanged:    "The tempo changed.",
	sceneLaunched:   "A scene was launched.",
	trackEdited:     "The capture's track or its clip was edited.",
	trackMoved:      "The capture's track moved.",
	sourceDeleted:   "The track that was being recorded was deleted or moved.",
	trackDeleted:    "The capture's track was deleted.",
	otherRecording:  "Another recording began.",
	deadlinePassed:  "The take had not ended 3 s after it should have, and was stopped.",
	scriptUnloaded:  "Reprise's script was unloaded, as when Live quits or opens another Set.",
	liveExited:      "Live went away without warning.",
	scriptFailed:    "Live refused a step, or could no longer be read.",
	cancelled:       "The capture was cancelled.",
	neverStarted:    "Live never began to record.",
	notLaunched:     "The recording was never launched.",
	digitalSilence:  "The audio is digital silence.",
	noAudioDevice:   "The take has two frames, which is what Live records with no audio device: choose one in Live's audio settings.",
	takeStopped:     "The take was stopped in Live before its end.",
	fileShort:       "Live's file is shorter than the take.",
}

// Verdict is what a capture's record proves.
type Verdict struct {
	Status Status
	// Reason may be empty. Message explains it, and says what became of the audio.
	Reason  Reason
	Message string
}

// judge gives the status that the record proves.
func (c *Capture) judge() Verdict {
	switch {
	case c.Stage == preparing:
		return Verdict{Recording, "", "The track is being set up; the take has not begun."}
	case c.Stage == launched:
		return Verdict{Status: Recording}
	case c.Stage == stopping:
		return Verdict{Stopping, c.Cause, sentences[c.Cause]}
	case c.unread() && c.Obstacle == nil:
		return Verdict{Finalizing, c.Cause, sentences[c.Cause]}
	}
	status, reason := c.outcome()
	parts := []string{sentences[reason], c.Detail}
	switch found := c.Evidence; {
	case found == nil && c.Obstacle != nil:
		parts = append(parts, c.Obstacle.Message)
	case found == nil || found.Frames == 0:
		parts = append(parts, "Nothing was recorded.")
	case status != Complete && reason != noAudioDevice:
		parts = append(parts, fmt.Sprintf("%.3f s of %.3f s were recorded.", found.Seconds(), c.Seconds()))
		if found.Silent {
			parts = append(parts, sentences[digitalSilence])
		}
	}
	return Verdict{status, reason, sentence(parts...)}
}

func (c *Capture) outcome() (Status, Reason) {
	found := c.Evidence
	// Playback may stop after the take's last frame and before the script next looks.
	ranOut := c.Cause == "" || c.Cause == playbackStopped && found != nil && found.Covers
	switch {
	case found != nil && found.NoDevice && (ranOut || c.Cause == deadlinePassed):
		return Partial, noAudioDevice
	case c.Cause == cancelled:
		return Cancelled, cancelled
	case c.Cause == notLaunched || c.Cause == neverStarted || c.Cause == scriptFailed && c.Take.ClipID == "":
		return Failed, c.Cause
	case !ranOut:
		return Interrupted, c.Cause
	case found == nil && c.Obstacle != nil:
		return Unverified, c.Obstacle.Reason
	case found == nil:
		return Failed, neverStarted
	case found.Covers && found.Silent:
		return Complete, digitalSilence
	case found.Covers:
		return Complete, ""
	case c.Take.Length > 0 && c.Take.Length < float64(c.Beats)-take.CoverSeconds*c.Tempo/60:
		return Partial, takeStopped
	}
	return Partial, fileShort
}

// sentence joins the parts that are not empty.
func sentence(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
