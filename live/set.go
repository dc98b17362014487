package live

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Set is what was read of a Live Set at one time.
type Set struct {
	Epoch Epoch     `json:"epoch"`
	At    time.Time `json:"at"`
	Song  Song      `json:"song"`
	// Tracks is in Live's order: the Set's own tracks, then the returns, then the main track.
	Tracks []Track `json:"tracks"`
}

// Song is the part of a Set that belongs to no track.
type Song struct {
	// Path is empty until the Set is saved.
	Path            string  `json:"path"`
	Tag             Tag     `json:"tag"`
	Tempo           float64 `json:"tempo"`
	Numerator       int     `json:"numerator"`
	Denominator     int     `json:"denominator"`
	Playing         bool    `json:"playing"`
	Recording       bool    `json:"recording"`
	PositionBeats   Beats   `json:"positionBeats"`
	Loop            bool    `json:"loop"`
	LoopStartBeats  Beats   `json:"loopStartBeats"`
	LoopLengthBeats Beats   `json:"loopLengthBeats"`
	// Quantization is the global launch quantization.
	Quantization Quantization `json:"quantization"`
	RootNote     int          `json:"rootNote"`
	ScaleName    string       `json:"scaleName"`
	// ScaleMode is nil before Live 12.0.5.
	ScaleMode         *bool   `json:"scaleMode"`
	Scenes            int     `json:"scenes"`
	SelectedTrackID   TrackID `json:"selectedTrackId"`
	DetailClipID      ClipID  `json:"detailClipId"`
	HighlightedClipID ClipID  `json:"highlightedClipId"`
	// Marks names each value that a lease has set and that still stands. A saved Set keeps them.
	Marks string `json:"marks,omitempty"`
	// RecordsAutomation is true while a value that is set would be written into the song as automation.
	RecordsAutomation bool `json:"recordsAutomation,omitempty"`
	TempoAutomated    bool `json:"tempoAutomated,omitempty"`
	// Unedited is true if Live had nothing to undo, so that the Set was as it was opened.
	Unedited bool `json:"unedited,omitempty"`
	// Settings, SceneList and Locators are nil where they were not read. Locators are in order of time.
	Settings  Settings  `json:"settings,omitzero"`
	SceneList []Scene   `json:"sceneList,omitzero"`
	Locators  []Locator `json:"locators,omitzero"`
	// LengthBeats is how far the playhead and the loop can go. Live shows it, and it is read with the locators.
	LengthBeats Beats `json:"lengthBeats,omitempty"`
	// File is nil unless the reading is of a saved file.
	File *SavedSet `json:"file,omitempty"`
}

// Marked reports whether a fact of the track with this tag, or with none of the Set itself, is still as a lease set it.
func (s Song) Marked(lease LeaseID, tag Tag, fact Property) bool {
	return slices.Contains(strings.Fields(s.Marks), string(lease)+"/"+string(tag)+"/"+fact.String())
}

// MarkedLeases returns each lease that has a mark in the Set.
func (s Song) MarkedLeases() (leases []LeaseID) {
	for _, mark := range strings.Fields(s.Marks) {
		if lease, _, _ := strings.Cut(mark, "/"); !slices.Contains(leases, LeaseID(lease)) {
			leases = append(leases, LeaseID(lease))
		}
	}
	return leases
}

// Quantization is a value of Live.Song.Quantization.
type Quantization int

// The quantizations that Reprise asks for by name.
const (
	Unquantized Quantization = 0
	OnBar       Quantization = 4
)

// TrackKind tells what a track is.
type TrackKind string

// The kinds of track.
const (
	MIDITrack   TrackKind = "midi"
	AudioTrack  TrackKind = "audio"
	GroupTrack  TrackKind = "group"
	ReturnTrack TrackKind = "return"
	MainTrack   TrackKind = "main"
)

// Monitoring is a track's monitoring switch.
type Monitoring int

// The positions of the monitoring switch.
const (
	MonitorIn Monitoring = iota
	MonitorAuto
	MonitorOff
)

func (m Monitoring) String() string {
	switch m {
	case MonitorIn:
		return "in"
	case MonitorAuto:
		return "auto"
	default:
		return "off"
	}
}

// Track is one track. A nil field does not apply to its kind.
type Track struct {
	ID   TrackID   `json:"id"`
	Kind TrackKind `json:"kind"`
	// Index counts the Set's own tracks from 0, and the returns from 0 again.
	Index        int         `json:"index"`
	Name         string      `json:"name"`
	Tag          Tag         `json:"tag"`
	GroupID      TrackID     `json:"groupId"`
	Mute         bool        `json:"mute"`
	Solo         bool        `json:"solo"`
	MutedViaSolo bool        `json:"mutedViaSolo"`
	Arm          *bool       `json:"arm"`
	ImplicitArm  *bool       `json:"implicitArm"`
	Monitoring   *Monitoring `json:"monitoring"`
	Frozen       bool        `json:"frozen"`
	// Folded says whether a group hides its tracks.
	Folded *bool `json:"folded,omitempty"`
	// MuteAutomation is that of the track activator. It is nil where it was not read.
	MuteAutomation *AutomationState `json:"muteAutomation,omitempty"`
	// File is nil unless the reading is of a saved file.
	File *SavedTrack `json:"file,omitempty"`
	// Saved is set only in a reading of Live.
	Saved Bound `json:"saved,omitzero"`
	// PlayingSlot and FiredSlot are negative when no Session clip is playing or waiting.
	PlayingSlot *int `json:"playingSlot"`
	FiredSlot   *int `json:"firedSlot"`
	// Clips lists Session clips by slot, then Arrangement clips by time. An outline has none.
	Clips []Clip `json:"clips,omitempty"`
	// Content is nil unless the track was read in full; only then do its clips have their content.
	Content *Content `json:"content,omitempty"`
}

// Own reports whether the track is one of the Set's own: neither a return nor the main track.
func (t *Track) Own() bool { return t.Kind != ReturnTrack && t.Kind != MainTrack }

// HoldsClips reports whether the track is of a kind that has clips of its own.
func (t *Track) HoldsClips() bool { return t.Kind == MIDITrack || t.Kind == AudioTrack }

// Unfrozen returns the check that a track which holds clips has not been frozen.
func (t *Track) Unfrozen() Check {
	return FactOf(t.ID, FactFrozen).Is(false).Else(Quote(t.Name) + " has been frozen since this was planned")
}

// Armed reports whether the track would record, by its arm button or by Push's implicit arm.
func (t *Track) Armed() bool {
	return t.Arm != nil && *t.Arm || t.ImplicitArm != nil && *t.ImplicitArm
}

// Clip returns the track's clip with this id, or nil.
func (t *Track) Clip(id ClipID) *Clip {
	if at := slices.IndexFunc(t.Clips, func(c Clip) bool { return c.ID == id }); at >= 0 {
		return &t.Clips[at]
	}
	return nil
}

// Track returns the track with this id, or nil.
func (s *Set) Track(id TrackID) *Track {
	if at := slices.IndexFunc(s.Tracks, func(t Track) bool { return t.ID == id }); at >= 0 {
		return &s.Tracks[at]
	}
	return nil
}

// Where returns the tracks for which keep is true.
func (s *Set) Where(keep func(*Track) bool) []*Track {
	var found []*Track
	for i := range s.Tracks {
		if keep(&s.Tracks[i]) {
			found = append(found, &s.Tracks[i])
		}
	}
	return found
}

// SortedIDs returns the ids of some tracks as a fact lists them: in order, and never null.
func SortedIDs(tracks []*Track) []TrackID {
	ids := make([]TrackID, len(tracks))
	for i, track := range tracks {
		ids[i] = track.ID
	}
	slices.Sort(ids)
	return ids
}

// Tagged returns the tracks that carry a tag. No track carries the empty one.
func (s *Set) Tagged(tag Tag) []*Track {
	return s.Where(func(t *Track) bool { return tag != "" && t.Tag == tag })
}

// Clip returns the clip with this id and its track, or nils.
func (s *Set) Clip(id ClipID) (*Track, *Clip) {
	for i := range s.Tracks {
		if clip := s.Tracks[i].Clip(id); clip != nil {
			return &s.Tracks[i], clip
		}
	}
	return nil, nil
}

// OwnTracks counts the tracks that are neither returns nor the main track.
func (s *Set) OwnTracks() int { return len(s.Where((*Track).Own)) }

// Returns lists the return tracks, in the order of each track's sends.
func (s *Set) Returns() []*Track {
	return s.Where(func(t *Track) bool { return t.Kind == ReturnTrack })
}

// NumberTracks gives each track its Index.
func (s *Set) NumberTracks() {
	for _, tracks := range [][]*Track{s.Where((*Track).Own), s.Returns()} {
		for i, track := range tracks {
			track.Index = i
		}
	}
}

// Clone returns a copy whose song and tracks can be changed. Clips and content stay shared.
func (s *Set) Clone() *Set {
	c := *s
	c.Tracks = slices.Clone(s.Tracks)
	return &c
}

// TrackLimit returns how many tracks an edition of Live allows, and false for one that has no limit.
func TrackLimit(edition string) (int, bool) {
	limit, limited := map[string]int{"Lite": 8, "Intro": 16}[edition]
	return limit, limited
}

// TrackNames lists tracks for a person, each name in quotes. It is empty if there are none.
func TrackNames(tracks []*Track) string {
	names := make([]string, len(tracks))
	for i, track := range tracks {
		names[i] = track.Name
	}
	return QuoteAll(names)
}

// Fingerprint sums up the Set's outline. It does not cover clips or devices.
func (s *Set) Fingerprint() string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %v\n", s.Song.Path, s.Song.Tempo)
	for _, track := range s.Tracks {
		fmt.Fprintf(sum, "%s %q %t %t %t\n", track.ID, track.Name, track.Mute, track.Solo, track.Armed())
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}
