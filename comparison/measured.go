package comparison

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/live"
)

// LevelsOperation is the operation that matches levels.
const LevelsOperation = "match_comparison_levels"

// Levels is what a comparison keeps of level matching. The trims themselves are on its sides.
type Levels struct {
	// Match is the last one that was applied. Its takes outlive its trims.
	Match *Match `json:"match,omitempty"`
	// Pending is a later recording whose trims have not been applied.
	Pending *Recording `json:"pending,omitempty"`
}

// Remove records that no trim is wanted any more.
func (l *Levels) Remove() {
	if l.Pending = nil; l.Match != nil {
		l.Match.Removed = true
	}
}

// Match is a set of aligned takes, and the loudness that their sides were trimmed to.
type Match struct {
	Takes      []Take     `json:"takes"`
	Beats      live.Beats `json:"beats"`
	Target     audio.LUFS `json:"target"`
	MeasuredAt time.Time  `json:"measuredAt"`
	Warnings   []string   `json:"warnings,omitempty"`
	Removed    bool       `json:"removed,omitempty"`
}

// Recording is Live's one file that holds every side's take.
type Recording struct {
	Lease live.LeaseID `json:"lease"`
	// File is known once the lease has stopped the recording.
	File  live.Take  `json:"file"`
	Takes []Take     `json:"takes"`
	Tempo float64    `json:"tempo"`
	Beats live.Beats `json:"beats"`
	At    time.Time  `json:"at"`
	// Obstacle says why the file could not be read.
	Obstacle string `json:"obstacle,omitempty"`
}

// Take is one side recorded alone.
type Take struct {
	Letter Letter `json:"letter"`
	// BrowserPath is that of the sound that the side had been given, if any.
	BrowserPath []string `json:"browserPath,omitempty"`
	// Start is where in the recording it begins.
	Start live.Beats `json:"start"`
	// Voicing is the side as it was recorded, and in a match as its trim left it.
	Voicing Voicing `json:"voicing"`
	// Included is the earlier trim that was on the fader during the take.
	Included live.Decibels `json:"included,omitempty"`
	// Kept is nil until the take has been copied and measured.
	Kept *KeptTake `json:"kept,omitempty"`
	// Trim is reckoned from the producer's own fader.
	Trim live.Decibels `json:"trim,omitempty"`
}

// KeptTake is our copy of a take, with its levels as they are in the file.
type KeptTake struct {
	// File is relative to the home, which may be moved.
	File       string          `json:"file"`
	Sum        capture.Sum     `json:"sum"`
	Frames     int64           `json:"frames"`
	SampleRate int             `json:"sampleRate"`
	Loudness   audio.LUFS      `json:"loudness"`
	Sub        *audio.Decibels `json:"sub,omitempty"`
	TruePeak   *audio.Decibels `json:"truePeak,omitempty"`
}

// Path returns where the copy is in a home.
func (k *KeptTake) Path(home string) string { return filepath.Join(home, filepath.FromSlash(k.File)) }

// Voicing is all that can be seen of what makes one side louder than another. It holds no id, so it outlives an epoch.
type Voicing struct {
	Fader   float64     `json:"fader"`
	Mixer   live.Digest `json:"mixer"`
	Devices live.Digest `json:"devices"`
	Clip    live.Digest `json:"clip"`
	// Groups covers the groups that the side is in and some other side is not.
	Groups string `json:"groups,omitempty"`
}

// Voicing returns false unless the side and its groups were read in full.
func (v *View) Voicing(side *SideView) (Voicing, bool) {
	content := side.Track.Content
	if content == nil {
		return Voicing{}, false
	}
	found := Voicing{Fader: content.Mixer.Volume.Value, Mixer: content.Mixer.Digest, Devices: content.DevicesDigest}
	if side.Clip != nil {
		found.Clip = side.Clip.Digest
	}
	for _, group := range Downstream(v.Set, side.Track) {
		if !slices.ContainsFunc(v.Playable(), func(s *SideView) bool { return !slices.Contains(Downstream(v.Set, s.Track), group) }) {
			continue
		} else if group.Content == nil {
			return Voicing{}, false
		}
		found.Groups += string(group.Content.Mixer.Digest + group.Content.DevicesDigest)
	}
	return found, true
}

// Outdated says, for each side that can be chosen, how it differs from what the takes measured.
func (v *View) Outdated(takes []Take) []Unfairness {
	var found []Unfairness
	for _, side := range v.Playable() {
		now, seen := v.Voicing(side)
		take, how := TakeOf(takes, side.Letter), ""
		switch {
		case take == nil:
			how = "%s has not been measured"
		case !seen:
		case now.Devices != take.Voicing.Devices:
			how = "the sound of %s has changed since it was measured"
		case now.Clip != take.Voicing.Clip:
			how = "the clip of %s has changed since it was measured"
		case side.Track.Content.Mixer.Volume.Moves():
			how = "the fader of %s has been automated since it was measured"
		case !SameFader(now.Fader, take.Voicing.Fader):
			how = "the fader of %s has been moved since it was measured"
		case now.Mixer != take.Voicing.Mixer:
			how = "the pan or a send of %s has changed since it was measured"
		case now.Groups != take.Voicing.Groups:
			how = "the group of %s has changed since it was measured"
		}
		if how != "" {
			found = append(found, Unfairness{LevelsStale, side.Letter, fmt.Sprintf(how, side), LevelsOperation})
		}
	}
	return found
}

func TakeOf(takes []Take, letter Letter) *Take {
	if at := slices.IndexFunc(takes, func(t Take) bool { return t.Letter == letter }); at >= 0 {
		return &takes[at]
	}
	return nil
}

// StaleLevels lists the sides that are no longer as they were matched.
func (v *View) StaleLevels() []Unfairness {
	if match := v.Body.Levels.Match; match != nil && !match.Removed && v.Status == Attached {
		return v.Outdated(match.Takes)
	}
	return nil
}

// BlindResult is the score of a finished blind test. Its JSON is part of the stored format.
type BlindResult struct {
	ID      string    `json:"id"`
	Mode    string    `json:"mode"`
	Letters []string  `json:"letters"`
	Trials  int       `json:"trials"`
	At      time.Time `json:"at"`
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

// AllKept reports whether every take has its copy in a home.
func AllKept(home string, takes []Take) bool {
	return !slices.ContainsFunc(takes, func(take Take) bool {
		if take.Kept == nil {
			return true
		}
		info, err := os.Stat(take.Kept.Path(home))
		return err != nil || info.Size() != take.Kept.Sum.Bytes
	})
}
