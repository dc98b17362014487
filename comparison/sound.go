package comparison

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// LoadWithin is how long after Live has taken a load its track stays selected for the device to show.
const LoadWithin = 4 * time.Second

// Recipe says how a candidate differs from the side that it starts from. Its JSON is part of the stored format.
type Recipe struct {
	// From is empty for the original.
	From Letter `json:"from,omitempty"`
	// Path names an instrument or an effect in Live's browser.
	Path []string `json:"browserPath,omitempty"`
	// Bypass names the devices to switch off.
	Bypass     []string  `json:"bypass,omitempty"`
	Parameters []Setting `json:"parameters,omitempty"`
}

// Setting gives a parameter of a named device either a raw or a displayed value.
type Setting struct {
	Device  string   `json:"device"`
	Name    string   `json:"name"`
	Value   *float64 `json:"value,omitempty"`
	Display string   `json:"display,omitempty"`
}

// Wanted returns the value as it was asked for.
func (s Setting) Wanted() string {
	if s.Value != nil {
		return strconv.FormatFloat(*s.Value, 'g', -1, 32)
	}
	return s.Display
}

// Stages splits a recipe into the parts that are each one write: its load, and then its values.
func (r Recipe) Stages() (stages []Recipe) {
	if len(r.Path) > 0 {
		stages = append(stages, Recipe{Path: r.Path})
	}
	if r.setsValues() {
		stages = append(stages, Recipe{Bypass: r.Bypass, Parameters: r.Parameters})
	}
	return stages
}

func (r Recipe) setsValues() bool { return len(r.Bypass)+len(r.Parameters) > 0 }

// Same reports whether two recipes ask for the same, whatever the order, case and spacing of their values.
func (r Recipe) Same(other Recipe) bool { return r.From == other.From && r.key() == other.key() }

func (r Recipe) key() string {
	fold := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }
	var values []string
	for _, device := range r.Bypass {
		values = append(values, strconv.Quote(fold(device)))
	}
	for _, s := range r.Parameters {
		values = append(values, fmt.Sprintf("%q", []string{fold(s.Device), fold(s.Name), fold(s.Wanted()), strconv.FormatBool(s.Value != nil)}))
	}
	slices.Sort(values)
	return norm.NFC.String(strings.Join(append([]string{strings.Join(r.Path, "/")}, values...), " "))
}

// Cause is the code of why a side has failed.
type Cause string

// The causes.
const (
	NotCopied   Cause = "not_copied"
	NotLoaded   Cause = "not_loaded"
	NotTuned    Cause = "values_not_set"
	Refused     Cause = "refused"
	Interrupted Cause = "interrupted"
	Undone      Cause = "undone"
)

// Making is the part of a side that working on it changes.
type Making struct {
	State   State         `json:"state"`
	Cause   Cause         `json:"cause,omitempty"`
	Reason  string        `json:"reason,omitempty"`
	Path    []string      `json:"path,omitempty"`
	Preset  string        `json:"preset,omitempty"`
	Recipe  *Recipe       `json:"recipe,omitempty"`
	Stages  []Recipe      `json:"stages,omitempty"`
	Done    int           `json:"done,omitempty"`
	Earlier []diff.Aspect `json:"earlier,omitempty"`
}

// Making returns the side as it is now, to go back to.
func (s *Side) Making() Making {
	return Making{s.State, s.Cause, s.Reason, s.BrowserPath, s.Preset, s.Recipe, s.Stages, s.Done, s.Baseline.Earlier}
}

// GoBackTo undoes [Side.BeginStage] for a write that never ran.
func (s *Side) GoBackTo(m Making) {
	s.State, s.Cause, s.Reason, s.BrowserPath, s.Preset, s.Awaits = m.State, m.Cause, m.Reason, m.Path, m.Preset, ""
	s.Recipe, s.Stages, s.Done, s.Baseline.Earlier = m.Recipe, m.Stages, m.Done, m.Earlier
}

// BeginStage records that the next stage is being sent. awaits is the lease that will judge it, if one will.
func (s *Side) BeginStage(m Making, awaits live.LeaseID) {
	s.GoBackTo(m)
	s.State, s.Cause, s.Reason, s.Awaits = Loading, "", "", awaits
}

// StageDone records a stage that is proved, and the digest of the devices that it left.
func (s *Side) StageDone(devices live.Digest) {
	s.Done, s.Awaits, s.Loaded.At = min(s.Done+1, len(s.Stages)), "", time.Now().UTC()
	s.Baseline.Devices, s.Baseline.Behind = devices, true
	if s.Done == len(s.Stages) {
		s.State, s.Cause, s.Reason = Ready, "", ""
	}
}

// Fail records why the side is not fit to be heard.
func (s *Side) Fail(cause Cause, reason string) {
	s.State, s.Cause, s.Reason, s.Awaits = Failed, cause, reason, ""
}

// Reserved reports whether the side only holds a letter for a candidate of a comparison's first round.
func (s *Side) Reserved() bool { return s.State == NotStarted && s.Recipe == nil && !s.Discarded }

// CopyOf returns the side as it is stored while its track is being copied from another's. The baseline lacks its reading.
func (s Side) CopyOf(source *SideView) Side {
	content := source.Track.Content
	s.Ref, s.Part = handles.TrackRef{Tag: handles.NewTag()}, ClipRef{}
	if source.Clip != nil {
		s.Part.note(source.Clip)
		s.Part.ID = ""
	}
	s.State, s.Cause, s.Reason, s.Awaits, s.Flaws = Loading, "", "", "", nil
	s.Mute, s.RestoreMute, s.Made, s.Missing = true, true, true, false
	s.Automated, s.MuteLane = source.Automated, source.MuteLane
	s.Trim = source.Trim // the copy's fader is the source's, trim and all
	s.Loaded = Loaded{Name: cmp.Or(source.Loaded.Now, source.Loaded.Name), Effect: source.Loaded.Effect, Copied: content.DevicesDigest}
	s.Baseline = Baseline{Name: s.Name, Devices: content.DevicesDigest, Source: content.ClipsDigest}
	if source.Letter != Original {
		s.Baseline.Source = source.Baseline.Source
		s.Baseline.OwnPart = source.Baseline.OwnPart || content.ClipsDigest != source.Baseline.Source
	}
	return s
}

// Loaded is what is known of a side's last proved stage, and of what has become of it.
type Loaded struct {
	At time.Time `json:"at"`
	// Name is the one that the last load gave the instrument. Now is its name as last seen, if that is another.
	Name string `json:"name"`
	Now  string `json:"now,omitempty"`
	// Effect is true if the last load added an effect instead.
	Effect bool `json:"effect,omitempty"`
	// Copied is the digest of the devices that a candidate came with.
	Copied live.Digest `json:"copied,omitempty"`
}

// Sound names the preset that the side holds, with the path that it was loaded from unless the producer has changed it since.
func (s *Side) Sound() (name string, path []string) {
	if s.Loaded.Now != "" {
		return s.Loaded.Now, nil
	}
	return s.Preset, s.BrowserPath
}

// SoundName is what a person calls the sound that the side plays now. One with values of its own goes by
// the name that its track was made with, as keeping it gives the track the original's.
func (s *Side) SoundName() string {
	if s.Loaded.Now == "" && slices.ContainsFunc(s.Stages, Recipe.setsValues) {
		return cmp.Or(s.Baseline.Name, s.Name)
	}
	name, _ := s.Sound()
	return cmp.Or(name, s.Name)
}

// SoundKey changes whenever the side is given another sound. It is empty if Reprise did not make the one that it has.
func (s *Side) SoundKey() string {
	if s.Loaded.Now != "" {
		return ""
	}
	keys := make([]string, len(s.Stages))
	for i, stage := range s.Stages {
		keys[i] = stage.key()
	}
	return strings.Join(keys, "\n")
}

// InstrumentOf returns the instrument of a track that was read in full, or nil.
func InstrumentOf(track *live.Track) *live.Device {
	devices := track.Content.Devices
	if at := slices.IndexFunc(devices, func(d live.Device) bool { return d.Type == live.Instrument }); at >= 0 {
		return &devices[at]
	}
	return nil
}

// followSounds keeps a side from posing as a sound that has been undone or replaced in Live. A redo makes it ready again.
func (v *View) followSounds() {
	for _, side := range v.Bound() {
		loaded, content := &side.Loaded, side.Track.Content
		if content == nil || loaded.At.IsZero() || !v.Set.At.After(loaded.At) || side.State != Ready && side.Cause != Undone {
			continue
		}
		loaded.Now = ""
		if now := InstrumentOf(side.Track); now != nil && loaded.Name != "" && now.Name != loaded.Name {
			loaded.Now = now.Name
		}
		side.State, side.Cause, side.Reason = Ready, "", ""
		if side.Made && content.DevicesDigest == loaded.Copied && content.DevicesDigest != side.Baseline.Devices {
			side.Fail(Undone, "what Reprise did to it has been undone or lost, so it sounds like the track that it was copied from")
		}
	}
}
