package comparison

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"
	"time"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// oldLevels is what a format-1 record kept of level matching.
type oldLevels struct {
	Sides []struct {
		// Or is where an earlier trim had put the fader, if the later one may not have been written.
		Trim struct{ Or float64 }
	}
	Levels struct{ Match, Pending *oldRecording }
}

// oldRecording is a match or a pending recording of format 1.
type oldRecording struct {
	Takes          []oldTake
	Beats          live.Beats
	Target         audio.LUFS
	MeasuredAt, At time.Time
	Warnings       []string
	Removed        bool
	Lease          live.LeaseID
	File           live.Take
	Tempo          float64
	Obstacle       string
}

type oldTake struct {
	Letter      Letter
	BrowserPath []string
	Start       live.Beats
	Voicing     struct {
		Fader                float64
		Mixer, Devices, Clip live.Digest
	}
	// Included was on the fader during the take, and Trim was put there afterwards.
	Included, Trim live.Decibels
	Kept           *KeptTake
}

// upgradeLevels fills in the takes, trims and votes of a record whose sides have been read from the same format-1 handle.
func (r *Record) upgradeLevels(tx *handles.Tx, handle *handles.Handle[json.RawMessage]) error {
	var old oldLevels
	if err := handles.DecodeOld(handle.Body, &old); err != nil {
		return err
	}
	for i, side := range old.Sides {
		if trim := &r.Sides[i].Trim; side.Trim.Or != 0 {
			trim.Earlier = []Cut{{trim.From, side.Trim.Or}}
		}
	}
	// Format 1 kept digests and no reading. The comparison's own baseline serves for the sides that it shows with those digests.
	baseline, _ := handles.Reading(tx, handle.Reading) // without one, no take is shown to be current
	r.Levels = Levels{}
	if match := old.Levels.Match; match != nil {
		r.Levels.Match = &Match{Recording: r.upgradeRecording(match, handle.Reading, baseline), Target: match.Target, Warnings: match.Warnings, Removed: match.Removed}
		for _, each := range r.Levels.Match.Takes {
			// Taking a trim off used to forget it.
			if side := r.Side(each.Letter); side.Trim.Cut == (Cut{}) && each.Fader.Decibels() != 0 {
				side.Trim.Earlier = []Cut{each.Fader}
			}
		}
	}
	if pending := old.Levels.Pending; pending != nil {
		r.Levels.Pending = new(r.upgradeRecording(pending, handle.Reading, baseline))
	}
	for i := range r.BlindTests {
		r.nameSounds(&r.BlindTests[i])
	}
	return nil
}

func (r *Record) upgradeRecording(old *oldRecording, id handles.ReadingID, baseline *live.Set) Recording {
	recording := Recording{
		Beats: old.Beats, MeasuredAt: cmp.Or(old.MeasuredAt, old.At), Baseline: id,
		Lease: old.Lease, Tempo: old.Tempo, Files: []live.Take{old.File}, Obstacle: old.Obstacle,
	}
	for _, was := range old.Takes {
		side := r.Side(was.Letter)
		if side == nil {
			continue
		}
		now := Take{
			Letter: was.Letter, Sound: side.SoundName(), SoundKey: side.SoundKey(), Start: was.Start, Kept: was.Kept,
			Fader: Cut{was.Voicing.Fader, was.Voicing.Fader}, Outdated: SoundChanged,
		}
		cut := was.Trim
		if old.Lease != "" { // it is pending
			cut = was.Included
		}
		if SameFader(side.Trim.To, now.Fader.To) {
			now.Fader = side.Trim.Cut
		} else if cut != 0 {
			now.Fader.From = live.FaderAt(live.VolumeDB(now.Fader.To) - cut)
		}
		if _, loaded := side.Sound(); strings.Join(loaded, "/") != strings.Join(was.BrowserPath, "/") {
			now.SoundKey = strings.Join(was.BrowserPath, "/")
			now.Sound = strings.TrimSuffix(path.Base(now.SoundKey), path.Ext(now.SoundKey))
			if now.SoundKey == "" {
				now.Sound = "the earlier sound of " + side.Name
			}
		} else if track := was.shownBy(baseline, side); track != nil {
			now.Track, now.Outdated = track.ID, ""
		}
		included := audio.Decibels(was.Included)
		if now.Gain = [2]audio.Decibels{-included, -included}; now.Kept != nil {
			now.Kept.Included, now.Kept.Loudness = included, now.Kept.Loudness-audio.LUFS(included)
			for _, level := range []*audio.Decibels{now.Kept.Sub, now.Kept.TruePeak} {
				if level != nil {
					*level -= included
				}
			}
		}
		recording.Takes = append(recording.Takes, now)
	}
	return recording
}

// shownBy returns the side's track in a reading, provided that it is as the take recorded it.
func (t oldTake) shownBy(reading *live.Set, side *Side) *live.Track {
	if reading == nil {
		return nil
	}
	track, _ := (&handles.TrackRef{ID: side.Ref.ID, Tag: side.Ref.Tag}).Find(reading)
	if track == nil || track.Content == nil || track.Content.DevicesDigest != t.Voicing.Devices ||
		SameFader(track.Content.Mixer.Volume.Value, t.Voicing.Fader) && track.Content.Mixer.Digest != t.Voicing.Mixer {
		return nil
	}
	for _, clip := range track.Clips {
		if clip.Digest == t.Voicing.Clip {
			return track
		}
	}
	return nil
}

// nameSounds names the sounds of a format-1 result as far as they can still be told.
func (r *Record) nameSounds(result *BlindResult) {
	result.Sounds = map[string]string{}
	for _, letter := range result.Letters {
		side, match := r.Side(Letter(letter)), r.Levels.Match
		switch {
		case side == nil:
		case match != nil && match.MeasuredAt.Before(result.At) && match.Take(side.Letter) != nil:
			result.Sounds[letter] = match.Take(side.Letter).Sound
		case side.Loaded.At.Before(result.At) && side.Loaded.Now == "":
			result.Sounds[letter] = side.SoundName()
		}
	}
}
