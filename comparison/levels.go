package comparison

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/comparison/trim"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// Levels is what a comparison keeps of level matching. The trims themselves are on its sides.
type Levels struct {
	// Match is the last one that was applied. Its takes outlive its trims.
	Match *Match `json:"match,omitempty"`
	// Pending is a later recording whose trims have not been applied.
	Pending *Recording `json:"pending,omitempty"`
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

// voicing returns false unless the side and its groups were read in full.
func (v *View) voicing(side *SideView) (Voicing, bool) {
	content := side.Track.Content
	if content == nil {
		return Voicing{}, false
	}
	found := Voicing{Fader: content.Mixer.Volume.Value, Mixer: content.Mixer.Digest, Devices: content.DevicesDigest}
	if side.Clip != nil {
		found.Clip = side.Clip.Digest
	}
	for _, group := range downstream(v.Set, side.Track) {
		if !slices.ContainsFunc(v.Playable(), func(s *SideView) bool { return !slices.Contains(downstream(v.Set, s.Track), group) }) {
			continue
		} else if group.Content == nil {
			return Voicing{}, false
		}
		found.Groups += string(group.Content.Mixer.Digest + group.Content.DevicesDigest)
	}
	return found, true
}

// outdated says, for each side that can be chosen, how it differs from what the takes measured.
func (v *View) outdated(takes []Take) []Unfairness {
	var found []Unfairness
	for _, side := range v.Playable() {
		now, seen := v.voicing(side)
		take, how := takeOf(takes, side.Letter), ""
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
		case !trim.Same(now.Fader, take.Voicing.Fader):
			how = "the fader of %s has been moved since it was measured"
		case now.Mixer != take.Voicing.Mixer:
			how = "the pan or a send of %s has changed since it was measured"
		case now.Groups != take.Voicing.Groups:
			how = "the group of %s has changed since it was measured"
		}
		if how != "" {
			found = append(found, Unfairness{LevelsStale, side.Letter, fmt.Sprintf(how, side), levelsOperation})
		}
	}
	return found
}

func takeOf(takes []Take, letter Letter) *Take {
	if at := slices.IndexFunc(takes, func(t Take) bool { return t.Letter == letter }); at >= 0 {
		return &takes[at]
	}
	return nil
}

func staleLevels(v *View) []Unfairness {
	if match := v.Body.Levels.Match; match != nil && !match.Removed && v.Status == Attached {
		return v.outdated(match.Takes)
	}
	return nil
}

// LevelState is how a comparison's level match stands.
type LevelState string

// The states of a level match.
const (
	Unmatched     LevelState = ""
	Measuring     LevelState = "measuring"
	LevelsPending LevelState = "pending"
	LevelsMatched LevelState = "matched"
	LevelsOld     LevelState = "stale"
	LevelsRemoved LevelState = "removed"
)

// LevelState tells how a view's level match stands, and why. Only an attached comparison can be seen to be stale.
func (s *Service) LevelState(v *View) (LevelState, string) {
	levels, stale := v.Body.Levels, staleLevels(v)
	switch {
	case slices.ContainsFunc(s.guard.Running(), func(o *handles.Operation) bool { return o.Name == levelsOperation && o.Handle == v.ID }):
		return Measuring, ""
	case levels.Pending != nil && v.Open:
		return LevelsPending, strings.TrimSpace("The takes are recorded, and no trim has been made from them. " +
			levels.Pending.Obstacle + " Match levels again to complete it.")
	case levels.Match == nil:
		return Unmatched, ""
	case levels.Match.Removed:
		return LevelsRemoved, ""
	case len(stale) > 0:
		reasons := make([]string, len(stale))
		for i, each := range stale {
			reasons[i] = each.Message
		}
		return LevelsOld, strings.Join(reasons, "; ")
	}
	return LevelsMatched, ""
}

// Trimmed returns the trim that is on the side's fader, or was when it was written if the fader cannot be seen.
// It is nil for a side that has not been matched, and once the producer has moved the fader.
func (s *SideView) Trimmed() *live.Decibels {
	position := s.Trim.To
	if s.Track != nil && s.Track.Content != nil {
		position = s.Track.Content.Mixer.Volume.Value
	}
	if cut := s.Trim.InForce(position); cut != 0 || s.Trim.To > 0 && trim.Same(position, s.Trim.To) {
		return &cut
	}
	return nil
}
