package comparison

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// This file is what a record keeps for packages levels and blind. Its JSON is part of the stored format.

// LevelsOperation is the operation that matches levels.
const LevelsOperation = "match_comparison_levels"

// Levels is what a comparison keeps of level matching. The trims themselves are on its sides.
type Levels struct {
	// Match is the last one that was applied. Its takes outlive its trims.
	Match *Match `json:"match,omitempty"`
	// Pending is a later recording whose trims have not been applied.
	Pending *Recording `json:"pending,omitempty"`
	// Apart is the code of why its sides proved impossible to record together, if they have.
	Apart string `json:"apart,omitempty"`
}

// Recording is a set of aligned takes.
type Recording struct {
	Takes []Take     `json:"takes"`
	Beats live.Beats `json:"beats"`
	// Section names what was played, if that was not the compared clip.
	Section string `json:"section,omitempty"`
	// Together is false if each side was soloed in turn.
	Together   bool      `json:"together,omitempty"`
	MeasuredAt time.Time `json:"measuredAt"`
	// Baseline has the sides and their groups as they were recorded.
	Baseline handles.ReadingID `json:"baseline,omitempty"`
	// Apart is the code of why the sides were not recorded together, unless that was asked for.
	Apart string `json:"apart,omitempty"`

	// Lease, Tempo and Files are for cutting the takes out. Live's files are known once the lease has stopped the recording.
	Lease live.LeaseID `json:"lease,omitempty"`
	Tempo float64      `json:"tempo,omitempty"`
	Files []live.Take  `json:"files,omitempty"`
	// Obstacle says why they could not be read.
	Obstacle string `json:"obstacle,omitempty"`
}

// Match is a recording whose sides were trimmed to one loudness.
type Match struct {
	Recording
	Target   audio.LUFS `json:"target"`
	Warnings []string   `json:"warnings,omitempty"`
	// Removed is true once the trims have been taken off on request.
	Removed bool `json:"removed,omitempty"`
}

// Take is the recording of one side.
type Take struct {
	Letter Letter `json:"letter"`
	// Sound and SoundKey are the side's at the time.
	Sound    string `json:"sound"`
	SoundKey string `json:"soundKey,omitempty"`
	// Track is the side's id in the recording's Baseline.
	Track live.TrackID `json:"track,omitempty"`
	// Fader is the side's cut: during the take while that is pending, and afterwards as the match left it.
	Fader Cut `json:"fader"`
	// Outdated is how the side differed from the take when it was last seen.
	Outdated Outdated `json:"outdated,omitempty"`

	// File indexes the recording's Files, and Start is where in that the take begins.
	File  int        `json:"file,omitempty"`
	Start live.Beats `json:"start"`
	// Gain, for the left and the right channel, makes Live's file sound as the side does at the producer's own fader.
	Gain [2]audio.Decibels `json:"gain,omitzero"`
	// Kept is nil until the take has been copied and measured.
	Kept *KeptTake `json:"kept,omitempty"`
}

// KeptTake is our copy of a take, with its levels at the producer's own fader.
type KeptTake struct {
	// File is relative to the home, which may be moved.
	File       string          `json:"file"`
	Sum        take.Sum        `json:"sum"`
	Frames     int64           `json:"frames"`
	SampleRate int             `json:"sampleRate"`
	Loudness   audio.LUFS      `json:"loudness"`
	Sub        *audio.Decibels `json:"sub,omitempty"`
	TruePeak   *audio.Decibels `json:"truePeak,omitempty"`
	// Included is an earlier trim that is in the file and not in those levels. Only a copy from format 1 has one.
	Included audio.Decibels `json:"included,omitempty"`
}

// Path returns where the copy is in a home.
func (k *KeptTake) Path(home string) string { return filepath.Join(home, filepath.FromSlash(k.File)) }

// In reports whether there is a copy, and a home still has it.
func (k *KeptTake) In(home string) bool {
	if k == nil {
		return false
	}
	info, err := os.Stat(k.Path(home))
	return err == nil && info.Size() == k.Sum.Bytes
}

// BlindResult is the score of a finished blind test.
type BlindResult struct {
	ID      string   `json:"id"`
	Mode    string   `json:"mode"`
	Letters []string `json:"letters"`
	// Sounds names what was heard under each letter.
	Sounds map[string]string `json:"sounds,omitempty"`
	Trials int               `json:"trials"`
	At     time.Time         `json:"at"`
	// Votes, NoPreference and Preferred are for a preference test. Preferred is empty when the lead is shared.
	Votes        map[string]int `json:"votes,omitempty"`
	NoPreference int            `json:"noPreference,omitempty"`
	Preferred    string         `json:"preferred,omitempty"`
	// Correct is for ABX.
	Correct int `json:"correct,omitempty"`
	// Probability is the exact chance of a score at least this strong from guessing.
	Probability float64 `json:"probability"`
	Summary     string  `json:"summary"`
}

// Recordings returns that of the match and the pending one, where there are any.
func (l *Levels) Recordings() (recordings []*Recording) {
	if l.Match != nil {
		recordings = append(recordings, &l.Match.Recording)
	}
	if l.Pending != nil {
		recordings = append(recordings, l.Pending)
	}
	return recordings
}

// Loudness returns that of a side at the producer's own fader, or false unless it was measured and its sound and mixer are as they were.
func (v *View) Loudness(letter Letter) (lufs float64, ok bool) {
	if match := v.Body.Levels.Match; match != nil {
		if how := match.Outdated(v.Body.Side(letter)); how == "" || how == ClipChanged {
			return float64(match.Take(letter).Kept.Loudness), true
		}
	}
	return 0, false
}

// Take returns that of a side, or nil.
func (r *Recording) Take(letter Letter) *Take {
	if at := slices.IndexFunc(r.Takes, func(t Take) bool { return t.Letter == letter }); at >= 0 {
		return &r.Takes[at]
	}
	return nil
}

// Outdated is a way in which a side is not what its take measured.
type Outdated string

// The ways, the gravest first.
const (
	Unmeasured     Outdated = "unmeasured"
	SoundChanged   Outdated = "sound"
	FaderAutomated Outdated = "automation"
	FaderMoved     Outdated = "fader"
	MixerChanged   Outdated = "mixer"
	GroupChanged   Outdated = "group"
	ClipChanged    Outdated = "clip"
)

var outdatedWords = map[Outdated]string{
	Unmeasured:     "%s has not been measured",
	SoundChanged:   "the sound of %s has changed since it was measured",
	ClipChanged:    "a clip of %s has changed since it was measured",
	FaderAutomated: "the fader of %s has been automated since it was measured",
	FaderMoved:     "the fader of %s has been moved since it was measured",
	MixerChanged:   "the pan, a send or the output of %s has changed since it was measured",
	GroupChanged:   "the group of %s has changed since it was measured",
}

// Words says it of a side.
func (o Outdated) Words(side *Side) string { return fmt.Sprintf(outdatedWords[o], side) }

// Outdated says how a side was last known to differ from its take. It needs no Live, and is empty if there is no difference.
func (r *Recording) Outdated(side *Side) Outdated {
	switch measured := r.Take(side.Letter); {
	case measured == nil:
		return Unmeasured
	case measured.SoundKey != side.SoundKey():
		return SoundChanged
	default:
		return measured.Outdated
	}
}

// Contends reports whether the side, as it was last seen, is one of those that are matched and tested.
func (s *Side) Contends() bool { return s.State == Ready && !s.Discarded && !s.Rejected && !s.Missing }

// TrimsRemoved reports whether the trims were taken off on request, and no undo or saved file has brought one back.
func (r *Record) TrimsRemoved() bool {
	return r.Levels.Match != nil && r.Levels.Match.Removed &&
		!slices.ContainsFunc(r.Sides, func(s Side) bool { return !s.Missing && !s.Discarded && s.Trim.Decibels() != 0 })
}

// StaleLevels lists the sides that were last known not to be as they were matched.
func (v *View) StaleLevels() (found []Unfairness) {
	if v.Body.Levels.Match == nil || v.Body.TrimsRemoved() {
		return nil
	}
	for _, side := range v.Sides {
		if how := v.Body.Levels.Match.Outdated(side.Side); how != "" && side.Contends() {
			found = append(found, Unfairness{Flaw: LevelsStale, Letter: side.Letter, Message: how.Words(side.Side), Next: LevelsOperation})
		}
	}
	return found
}
