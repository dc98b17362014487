package comparison

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// Baseline is a side's track as this comparison last left it, or adopted it. A difference
// from it that no other operation of Reprise's accounts for is the producer's edit.
type Baseline struct {
	// Reading holds that one track. Proposed is what a sync that is under way will make it.
	Reading  handles.ReadingID `json:"reading,omitempty"`
	Proposed handles.ReadingID `json:"proposed,omitempty"`
	Name     string            `json:"name"`
	// Devices is the digest that the last stage's receipt gave. A receipt holds no values, so
	// the Reading is Behind until a reading with that digest has supplied them.
	Devices live.Digest `json:"devices"`
	Behind  bool        `json:"behind,omitempty"`
	// Source is the digest of the original's clips when the side was copied, adopted or last synced.
	Source live.Digest `json:"source,omitempty"`
	// OwnPart is true if the side's clips were not the original's even then.
	OwnPart bool `json:"ownPart,omitempty"`
	// Earlier lists where the producer had made edits that the Reading has since taken in.
	Earlier []diff.Aspect `json:"earlier,omitempty"`
}

// Named records the name that a write gave the track. Live's reading of it stands, unless that follows the track's position.
func (b *Baseline) Named(typed, read string) {
	if b.Name = read; live.Numbered(typed) {
		b.Name = typed
	}
}

// Remember keeps in mind that a part of the track has been edited, although the Reading is about to take that in.
func (b *Baseline) Remember(edited diff.Aspect) {
	if !slices.Contains(b.Earlier, edited) {
		b.Earlier = append(slices.Clone(b.Earlier), edited)
	}
}

// Outlast remembers the edits to devices that will still be there after a stage. replaced is the device that goes, or nil.
func (b *Baseline) Outlast(edits Edits, replaced *live.Device) {
	if edits.Undetailed || slices.ContainsFunc(edits.in(diff.OfDevices), func(c diff.Change) bool { return !touches(c, replaced) }) {
		b.Remember(diff.OfDevices)
	}
}

// PutTrack stores one track of a Set as a reading of its own.
func PutTrack(tx *handles.Tx, of *live.Set, track live.Track) (handles.ReadingID, error) {
	return tx.PutReading(&live.Set{Epoch: of.Epoch, At: of.At, Tracks: []live.Track{track}})
}

// Rewritten stores the baseline's reading with a change, and returns its id.
func (b *Baseline) Rewritten(tx *handles.Tx, change func(*live.Track)) (handles.ReadingID, error) {
	set, err := handles.Reading(tx, b.Reading)
	if err != nil {
		return "", err
	}
	change(&set.Tracks[0])
	return tx.PutReading(set)
}

// showsStage reports whether the side's track is as its last stage left it, and the baseline has yet to learn those values.
// Where automation moves them no digest can show that, and the side is never proved unedited in any case.
func (s *SideView) showsStage(set *live.Set) bool {
	if !s.Baseline.Behind || s.Baseline.Reading == "" || s.State == Loading || s.Track.Content == nil || !set.At.After(s.Loaded.At) {
		return false
	}
	return s.Track.Content.DevicesDigest == s.Baseline.Devices || s.Automated || s.Track.HasEnvelopes()
}

// catchUp gives each baseline that is behind the devices that its side shows.
func (v *View) catchUp(tx *handles.Tx) error {
	for _, side := range v.Bound() {
		if !side.showsStage(v.Set) {
			continue
		}
		id, err := side.Baseline.Rewritten(tx, func(was *live.Track) {
			was.Content.Devices, was.Content.DevicesDigest = side.Track.Content.Devices, side.Track.Content.DevicesDigest
			was.Content.InSession = was.Content.InSession || side.Track.LanesHidden()
			// An instrument that is replaced takes its envelopes with it.
			for i := range min(len(was.Clips), len(side.Track.Clips)) {
				if clip, now := &was.Clips[i], side.Track.Clips[i]; clip.HasEnvelopes {
					clip.HasEnvelopes, clip.EnvelopesDigest = now.HasEnvelopes, now.EnvelopesDigest
				}
			}
		})
		if err != nil {
			return err
		}
		side.Baseline.Reading, side.Baseline.Behind = id, false
	}
	return nil
}

// adoptBaselines gives a reading to each side that has a track and none.
func (v *View) adoptBaselines(tx *handles.Tx, h *Handle) (err error) {
	for _, side := range v.Bound() {
		if stored := &h.Body.Side(side.Letter).Baseline; err == nil && stored.Reading == "" && !side.Made && side.Letter != Original && side.Track.Content != nil {
			stored.Reading, err = PutTrack(tx, v.Set, *side.Track)
		}
	}
	return err
}

// adoptedBaseline is that of a track which Reprise did not make. It lacks its reading.
func adoptedBaseline(track, original *live.Track) Baseline {
	source := original.Content.ClipsDigest
	return Baseline{Name: track.Name, Devices: track.Content.DevicesDigest, Source: source, OwnPart: track.Content.ClipsDigest != source}
}
