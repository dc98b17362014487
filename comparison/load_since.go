package comparison

import (
	"cmp"
	"strings"
	"time"

	"github.com/reprise-live/reprise/live"
)

const loadUndone = "its load has been undone or lost, so it has the original's sound"

// Loaded is what is known of a side's last proved load, and of what has become of it.
type Loaded struct {
	At time.Time `json:"at"`
	// Name is the one that the load gave the instrument. Now is its name as last seen, if that is another.
	Name string `json:"name"`
	Now  string `json:"now,omitempty"`
	// Copied is the digest of the devices that a candidate came with from the original.
	Copied live.Digest `json:"copied,omitempty"`
}

// loaded records a proved load.
func (s *Side) loaded(name string, devices live.Digest) {
	if s.Loaded.At.IsZero() && s.Made && s.MadeFor != nil {
		s.Loaded.Copied = s.Baseline.Devices
	}
	s.Loaded = Loaded{At: time.Now().UTC(), Name: name, Copied: s.Loaded.Copied}
	s.State, s.Reason, s.Awaits, s.Baseline.Devices = Ready, "", "", devices
}

// Sound names what the side holds, with the path that it was loaded from unless the producer has changed it since.
func (s *Side) Sound() (name string, path []string) {
	if s.Loaded.Now != "" {
		return s.Loaded.Now, nil
	}
	return s.Preset, s.BrowserPath
}

// SoundName is what a person calls the sound that the side plays now.
func (s *Side) SoundName() string {
	name, _ := s.Sound()
	return cmp.Or(name, s.Name)
}

// SoundKey changes whenever the side is given another sound. It is empty if Reprise did not load the one that it has.
func (s *Side) SoundKey() string {
	_, path := s.Sound()
	return strings.Join(path, "/")
}

// followSounds keeps a side from posing as a sound that has been undone or replaced in Live. A redo makes it ready again.
func (v *View) followSounds() {
	for _, side := range v.Bound() {
		loaded, content := &side.Loaded, side.Track.Content
		if content == nil || loaded.At.IsZero() || !v.Set.At.After(loaded.At) || side.State != Ready && side.Reason != loadUndone {
			continue
		}
		if loaded.Now = lineupOf(side.Track).Name; loaded.Now == loaded.Name {
			loaded.Now = ""
		}
		side.State, side.Reason = Ready, ""
		if side.Made && content.DevicesDigest == loaded.Copied && content.DevicesDigest != side.Baseline.Devices {
			side.State, side.Reason = Failed, loadUndone
		}
	}
}
