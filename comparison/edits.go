package comparison

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
)

// Edits is what the producer has done to a side's track, as far as that can be seen.
type Edits struct {
	side *SideView
	// Changes are the differences from the baseline that Reprise did not make.
	Changes []diff.Change
	// Undetailed is true if the devices have been edited, and no reading has the values from before.
	Undetailed bool
	// Unseen is what no reading of the track can show.
	Unseen []diff.Unseen
	// lost is true if there is no baseline to compare with.
	lost bool
}

// Edits compares a side, whose track has been read in full, with its baseline.
func (s *Binder) Edits(v *View, side *SideView) (Edits, error) {
	was, err := handles.Reading(s.Store, side.Baseline.Reading)
	if fault.Is(err, fault.NotFound) {
		return EditsOf(s.Store, side, nil), nil
	} else if err != nil {
		return Edits{}, err
	}
	// A copy's baseline is from before it was in any file, so what only a file shows is compared from its first save on.
	if saved := &was.Tracks[0].Saved; saved.Identity == "" {
		*saved = s.Observer.FirstSaved(side.Track.ID)
	}
	edits := EditsOf(s.Store, side, &was.Tracks[0])
	if len(edits.Changes) > 0 {
		work, err := ledger.Ledger{Store: s.Store, Observer: s.Observer}.Work(v.Body.Set, was.At, v.Set)
		if err != nil {
			return Edits{}, err
		}
		edits.Changes = work.Outside(edits.Changes)
	}
	return edits, nil
}

// EditsOf is [Binder.Edits] for a baseline that is at hand, or nil, before the ledger has had its say.
func EditsOf(contents diff.Contents, side *SideView, baseline *live.Track) Edits {
	edits := Edits{side: side, Unseen: diff.Unchecked(contents, side.Track), lost: baseline == nil}
	if edits.lost {
		return edits
	}
	was, behind := *baseline, side.Baseline.Behind
	was.Name, was.GroupID = side.Baseline.Name, side.Track.GroupID
	if live.ReadsAs(was.Name, side.Track.Name) {
		was.Name = side.Track.Name
	}
	edits.Undetailed = behind && side.Track.Content.DevicesDigest != side.Baseline.Devices
	edits.Changes = diff.Tracks(contents, &was, side.Track).Where(func(c diff.Change) bool {
		switch c.Field {
		case diff.Mute, diff.Solo, diff.Arm, diff.Monitoring:
			return false // these are how a side is listened to
		case diff.ClipSlot:
			return false // a new scene moves every clip below it, and a baseline of one track cannot tell
		case diff.Volume:
			own := side.Trim.Own
			return !SameFader(own(was.Content.Mixer.Volume.Value), own(side.Track.Content.Mixer.Volume.Value))
		}
		if c.Kind == diff.Uncertain {
			return false // a plug-in's stored bytes differ at most saves
		}
		return !behind || c.Aspect() != diff.OfDevices
	})
	return edits
}

func (e Edits) in(aspect diff.Aspect) []diff.Change {
	return diff.Result{Changes: e.Changes}.Where(func(c diff.Change) bool { return c.Aspect() == aspect })
}

// DevicesEdited reports whether any of the track's devices is not proved to have the values that Reprise left.
func (e Edits) DevicesEdited() bool { return e.lost || e.Undetailed || len(e.in(diff.OfDevices)) > 0 }

// Doubts is why something that a plan would delete or replace is not proved to be Reprise's own.
type Doubts struct {
	// Blocking is what is known to be there, or cannot be ruled out where the producer is likely to have put it.
	// It is kept unless they agree to lose it.
	Blocking []string
	// Unchecked is what Live shows of no track. The plan names it.
	Unchecked []string
}

var editedWords = map[diff.Aspect]string{
	diff.OfClips: "its clips have been edited", diff.OfDevices: "its devices have been edited", diff.OfMixer: "its mixer has been edited",
	diff.OfRouting: "its input or output has been changed", diff.OfTrack: "it has been renamed, recoloured or frozen",
}

func (d *Doubts) block(holds bool, why string) {
	if holds && !slices.Contains(d.Blocking, why) {
		d.Blocking = append(d.Blocking, why)
	}
}

func (d *Doubts) unseen(entries []diff.Unseen) {
	for _, entry := range entries {
		what, _ := entry.Words()
		switch entry.Reason {
		case diff.InsideInstrument:
			d.Unchecked = append(d.Unchecked, fmt.Sprintf("the %s (a wavetable, its modulation, sample markers)", what))
		case diff.LanesHidden:
			d.Unchecked = append(d.Unchecked, "its automation lanes, which Live hides while the track is away from the Arrangement")
		default:
			d.block(true, fmt.Sprintf("the %s cannot be read", what))
		}
	}
	const mostNamed = 3
	if more := len(d.Unchecked) - mostNamed; more > 1 {
		d.Unchecked = append(d.Unchecked[:mostNamed], fmt.Sprintf("the insides of %d more instruments", more))
	}
}

func (e Edits) doubts() (d Doubts) {
	d.block(e.lost, "no record is kept of how Reprise left it")
	return d
}

const automationSeen = "it has automation, which cannot be read"

// OfTrack is about all that deleting the track would lose.
func (e Edits) OfTrack() Doubts {
	d := e.doubts()
	for _, change := range e.Changes {
		d.block(true, editedWords[change.Aspect()])
	}
	for _, aspect := range e.side.Baseline.Earlier {
		d.block(true, editedWords[aspect])
	}
	d.block(e.Undetailed, editedWords[diff.OfDevices])
	d.block(e.side.Track.LanesHidden() && (e.side.Automated || e.side.MuteLane != NoLane), automationSeen)
	d.unseen(e.Unseen)
	return d
}

// OfDevice is about what a stage would lose: the device that it replaces, which may be nil, and if it sets values, any that were set by hand.
func (e Edits) OfDevice(replaced *live.Device, setsValues bool) Doubts {
	d, side := e.doubts(), e.side
	d.block((replaced != nil || setsValues) && !side.Made && (side.Preset == "" || side.State != Ready), "its devices were not put there by Reprise")
	d.block((replaced != nil || setsValues) && e.Undetailed || slices.ContainsFunc(e.in(diff.OfDevices), func(c diff.Change) bool {
		return touches(c, replaced) || setsValues && c.Field == diff.Parameter
	}), editedWords[diff.OfDevices])
	if replaced != nil {
		d.block(slices.Contains(side.Baseline.Earlier, diff.OfDevices), editedWords[diff.OfDevices])
		d.block(side.Track.LanesHidden() && side.Automated, automationSeen)
		d.unseen(slices.DeleteFunc(slices.Clone(e.Unseen), func(u diff.Unseen) bool {
			return u.Field != diff.Envelopes && u.Reason != diff.LanesHidden && (u.Place.Outermost == nil || u.Place.Outermost.ID != replaced.ID)
		}))
	}
	return d
}

// touches reports whether a change is to a device, or to the one whose place it has taken.
func touches(c diff.Change, device *live.Device) bool {
	outermost := cmp.Or(c.Now.Outermost, c.Was.Outermost)
	return device != nil && outermost != nil && (outermost.ID == device.ID || device.Type == live.Instrument && c.OfInstrument())
}

// OfPart is about the notes and clips that a sync would replace.
func (e Edits) OfPart() Doubts {
	d := e.doubts()
	d.block(slices.ContainsFunc(e.Changes, changesPart), editedWords[diff.OfClips])
	d.block(e.side.Baseline.OwnPart, "it has a part of its own")
	d.block(slices.ContainsFunc(e.side.Track.Clips, func(c live.Clip) bool { return c.NotesUnread }), "one of its clips has too many notes to be read")
	return d
}

// OutlastsSync reports whether the side's clips have edits that a sync leaves, such as a name or an envelope.
func (e Edits) OutlastsSync() bool {
	return slices.ContainsFunc(e.in(diff.OfClips), func(c diff.Change) bool { return !changesPart(c) })
}

// Why words the blocking doubts.
func (d Doubts) Why() string {
	const mostNamed = 4
	if more := len(d.Blocking) - mostNamed; more > 1 {
		return fmt.Sprintf("%s, and %d more such things", strings.Join(d.Blocking[:mostNamed], ", and "), more)
	}
	return strings.Join(d.Blocking, ", and ")
}
