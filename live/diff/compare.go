package diff

import (
	"cmp"

	"github.com/reprise-live/reprise/live"
)

// Contents gives the notes and parameters that a reading refers to.
type Contents interface {
	Notes(*live.Clip) ([]live.Note, error)
	Parameters(*live.Device) ([]live.Parameter, error)
}

// Reading is one side of a comparison.
type Reading struct {
	// Set may be nil unless whole Sets are compared. Sends and scenes then go by their place.
	Set      *live.Set
	Contents Contents
}

// Readings is an earlier and a later reading, and which of their tracks are the same.
type Readings struct {
	Was, Now Reading
	Pairing  Pairing
}

// Tracks compares two tracks whose notes and parameters are kept in one place: a track
// with itself at an earlier time, or an original with its copy.
func Tracks(contents Contents, was, now *live.Track) Result {
	return Readings{Was: Reading{Contents: contents}, Now: Reading{Contents: contents}}.Tracks(was, now)
}

// Tracks compares two tracks in everything but their position. One that is only an outline is compared that far.
func (r Readings) Tracks(was, now *live.Track) Result {
	s := r.begin()
	s.track(was, now)
	return *s.result
}

// Clips compares two clips, wherever they are.
func (r Readings) Clips(was, now *live.Clip) Result {
	s := r.begin()
	s.clip(was, now)
	return *s.result
}

// Devices compares two devices and all that they hold.
func (r Readings) Devices(was, now *live.Device) Result {
	s := r.begin()
	if sameProduct(was, now) {
		s.device(was, now)
	} else {
		s.devices([]live.Device{*was}, []live.Device{*now})
	}
	return *s.result
}

// comparison is the state of one call.
type comparison struct {
	Readings
	result               *Result
	wasTracks, nowTracks map[live.TrackID]*live.Track
	wasReturns           []*live.Track
	// rows gives each earlier scene's place now, or -1. It is nil if the scenes are not known.
	rows   []int
	listed map[Unseen]bool
}

// scope is a comparison at one place in both readings. Going deeper makes a copy.
type scope struct {
	*comparison
	was, now Place
	basis    Basis
	// wasWriter and nowWriter are empty for a reading of Live itself.
	wasWriter, nowWriter string
}

func (r Readings) begin() scope {
	s := scope{comparison: &comparison{
		Readings: r, result: &Result{}, wasTracks: byID(r.Was.Set), nowTracks: byID(r.Now.Set), listed: map[Unseen]bool{},
	}}
	if was, now := r.Was.Set, r.Now.Set; was != nil && now != nil {
		if was.Song.File != nil {
			s.wasWriter = was.Song.File.Writer
		}
		if now.Song.File != nil {
			s.nowWriter = now.Song.File.Writer
		}
		s.wasReturns = was.Returns()
		s.rows = s.pairScenes()
	}
	return s
}

func byID(set *live.Set) map[live.TrackID]*live.Track {
	if set == nil {
		return nil
	}
	tracks := make(map[live.TrackID]*live.Track, len(set.Tracks))
	for i := range set.Tracks {
		tracks[set.Tracks[i].ID] = &set.Tracks[i]
	}
	return tracks
}

// files reports whether both readings are of files.
func (s scope) files() bool { return s.wasWriter != "" && s.nowWriter != "" }

// mixed reports whether one reading is of a file and the other of Live.
func (s scope) mixed() bool { return (s.wasWriter == "") != (s.nowWriter == "") }

// upgraded reports whether two versions of Live wrote the files, so that they may spell the same Set differently.
func (s scope) upgraded() bool { return s.files() && s.wasWriter != s.nowWriter }

func (s scope) add(change Change) {
	change.Was, change.Now, change.Basis = s.was, s.now, s.basis
	change.Kind = cmp.Or(change.Kind, Edited)
	s.result.Changes = append(s.result.Changes, change)
}

// value reports a field whose two values differ.
func (s scope) value(field Field, was, now Value) {
	if !was.equals(now) {
		s.add(Change{Field: field, Old: was, New: now})
	}
}

func (s scope) name(field Field, was, now string) {
	if was != now {
		s.add(Change{Kind: Renamed, Field: field, Old: text(was), New: text(now)})
	}
}

// unseen lists something once.
func (s scope) unseen(entry Unseen) {
	key := entry
	key.Err = nil
	if !s.listed[key] {
		s.listed[key] = true
		s.result.Unseen = append(s.result.Unseen, entry)
	}
}
