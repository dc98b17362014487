package comparison

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
)

// oldSide is what format 1 kept of a side in another shape: a path for a recipe, and digests for a baseline.
type oldSide struct {
	MadeFor  []string `json:"madeFor"`
	Baseline struct {
		Name                  string
		Clips, Devices, Mixer live.Digest
		Synced                bool
		Around                oldSurroundings
	} `json:"baseline"`
}

// oldSurroundings digests the parts of a track that no load or sync of format 1 wrote.
type oldSurroundings struct {
	OtherClips, ClipNames, Effects live.Digest
	Output                         int
}

// upgrade reads a comparison of format 1.
func upgrade(tx *handles.Tx, old *handles.Handle[json.RawMessage]) (record Record, err error) {
	if err := handles.DecodeOld(old.Body, &record); err != nil {
		return record, err
	}
	var before struct{ Sides []oldSide }
	if err := json.Unmarshal(old.Body, &before); err != nil {
		return record, err
	}
	observed, err := handles.Reading(tx, old.Reading)
	if fault.Is(err, fault.NotFound) {
		observed = &live.Set{}
	} else if err != nil {
		return record, err
	}
	identify(record.Remarks, old.ID)
	for i := range record.Sides {
		side := &record.Sides[i]
		identify(side.Remarks, old.ID+string(side.Letter))
		if track := before.Sides[i].upgrade(side, before.Sides[0], observed); track != nil && i > 0 {
			if side.Baseline.Reading, err = PutTrack(tx, observed, *track); err != nil {
				return record, err
			}
		}
	}
	err = record.upgradeLevels(tx, old)
	return record, err
}

func identify(remarks []Remark, owner string) {
	for i := range remarks {
		remarks[i].ID = "remark_" + string(oldDigest([]string{owner, fmt.Sprint(i)}))[:12]
	}
}

// upgrade fills in a side's recipe and baseline. It returns the side's track in the handle's last reading, or nil.
// That reading may hold edits, which the old digests show.
func (o oldSide) upgrade(side *Side, original oldSide, observed *live.Set) *live.Track {
	const undone = "its load has been undone or lost, so it has the original's sound"
	if side.Made || o.MadeFor != nil {
		side.Asked = &Recipe{Path: o.MadeFor}
	}
	if side.Asked != nil || side.BrowserPath != nil {
		side.Recipe = &Recipe{Path: side.BrowserPath}
		side.Stages = side.Recipe.Stages()
	}
	switch {
	case side.Reason == undone:
		side.Cause, side.Done = Undone, len(side.Stages)
	case side.State == Ready:
		side.Done = len(side.Stages)
	case side.State == Failed && side.Part.ID == "":
		side.Cause = NotCopied
	case side.State == Failed:
		side.Cause = NotLoaded
	}
	was := o.Baseline
	side.Baseline = Baseline{Name: was.Name, Devices: was.Devices, Source: was.Clips}
	if !side.Made && !was.Synced {
		side.Baseline.Source, side.Baseline.OwnPart = original.Baseline.Clips, was.Clips != original.Baseline.Clips
	}
	track, _ := new(side.Ref).Find(observed)
	if track == nil || track.Content == nil {
		return nil
	}
	around := surroundingsOf(track, side.Part.find(track))
	side.Baseline.Behind = track.Content.DevicesDigest != was.Devices
	for aspect, edited := range map[diff.Aspect]bool{
		diff.OfClips:   track.Content.ClipsDigest != was.Clips || around.OtherClips != was.Around.OtherClips || around.ClipNames != was.Around.ClipNames,
		diff.OfDevices: around.Effects != was.Around.Effects,
		diff.OfMixer:   track.Content.Mixer.Digest != was.Mixer,
		diff.OfRouting: around.Output != was.Around.Output,
	} {
		if edited {
			side.Baseline.Remember(aspect)
		}
	}
	slices.Sort(side.Baseline.Earlier)
	side.Baseline.OwnPart = side.Baseline.OwnPart || track.Content.ClipsDigest != was.Clips || around.OtherClips != was.Around.OtherClips
	return track
}

// surroundingsOf digests a track as format 1 did. clip is the compared one, or nil.
func surroundingsOf(track *live.Track, clip *live.Clip) oldSurroundings {
	var others, names, effects []string
	for _, each := range track.Clips {
		names = append(names, each.Name)
		if clip == nil || each.ID != clip.ID {
			others = append(others, string(each.Digest))
		} else {
			others = append(others, fmt.Sprint(each.StartBeats, each.HasEnvelopes, each.Timing.Muted))
		}
	}
	for _, device := range track.Content.Devices {
		if device.Type != live.Instrument {
			effects = append(effects, string(device.Digest))
		}
	}
	found := oldSurroundings{OtherClips: oldDigest(others), ClipNames: oldDigest(names), Effects: oldDigest(effects)}
	if route := track.Content.Output; route != nil {
		found.Output = route.Category
	}
	return found
}

func oldDigest(texts []string) live.Digest {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return live.Digest(hex.EncodeToString(sum[:8]))
}
