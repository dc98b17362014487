package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// theCopy is what the steps of a write call the new track.
const theCopy = "track_copy"

// copied is the note of a write that copies a side.
type copied struct {
	Letter comparison.Letter `json:"letter"`
	// Then is the side's state once the copy is made.
	Then   comparison.State `json:"then"`
	Source live.TrackID     `json:"source"`
	// Clip is the compared clip's place among the source's, or -1.
	Clip int `json:"clip"`
}

const copiedNote = "copied"

var noteCopied = comparison.NoteKind(copiedNote, settleCopy)

// copyWrite returns the one write that copies a work's source. Its Commit calls enrol, and then stores the side,
// which is Loading until the receipt comes. The Set and the sides get any tag that they lack.
func copyWrite(v *comparison.View, w *work, enrol func(*comparison.Handle), step int) guard.Write {
	source, side := w.source, w.side.CopyOf(w.source)
	news := copied{Letter: side.Letter, Then: comparison.Loading, Source: source.Track.ID}
	news.Clip = slices.IndexFunc(source.Track.Clips, func(c live.Clip) bool { return source.Clip != nil && c.ID == source.Clip.ID })
	if len(w.left()) == 0 {
		news.Then = comparison.Ready
	}
	of := func(name live.Property) live.Fact { return live.FactOf(theCopy, name) }
	write := guard.Write{Performs: []int{step}, Creates: true, Opens: v.CreatedAt.IsZero(), Note: noteCopied(news)}
	write.Guards = slices.Concat(
		[]live.Check{notRecording, live.FactOf(source.Track.ID, live.FactFrozen).Is(false).Ineligible(fmt.Sprintf("%s has been frozen", source))},
		[]live.Check{comparison.ClipsCheck(source.Track.ID, source.Track).Else(fmt.Sprintf("%s has changed since this was planned (clips)", source))},
		source.AsRead(live.FactDevices, live.FactMixer))
	write.Steps = slices.Concat([]live.Step{live.DuplicateTrack(source.Track.ID, theCopy, side.Ref.Tag)}, side.MuteSteps(theCopy, true), []live.Step{
		live.Put(of(live.FactSolo), false), live.Put(of(live.FactArm), false),
		live.Put(of(live.FactMonitoring), live.MonitorOff), live.Put(of(live.FactName), side.Name),
	})
	write.Leases = []live.Lease{live.Refocus(guard.NewLease(), theCopy)}
	write.Read = []live.Fact{of(live.FactIDs), of(live.FactName)}
	write.Effects = copyEffects(&side, source.Track, news.Then == comparison.Ready)
	before := v.Set
	if v.Untagged() {
		write.Guards = append(write.Guards, source.AsRead(live.FactMute)...)
		before = v.Tag(&write.Write)
	}
	write.Commit = v.Commit(func(tx *handles.Tx, h *comparison.Handle) (err error) {
		if err := comparison.Propose(tx, h, before); err != nil {
			return err
		}
		enrol(h)
		stored := h.Body.Side(side.Letter)
		side.Remarks, side.Favourite, side.Rejected = stored.Remarks, stored.Favourite, stored.Rejected
		*stored = side
		stored.Baseline.Reading, err = comparison.PutTrack(tx, v.Set, asCopied(source.Track, &side))
		return err
	})
	return write
}

var notRecording = live.OfSong(live.FactRecording).Is(false).Ineligible("Live has begun to record")

// copyEffects returns what stays true of a copy. Devices count only where no stage is to change them and nothing moves them.
func copyEffects(side *comparison.Side, source *live.Track, plain bool) []live.Effect {
	of := func(name live.Property) live.Fact { return live.FactOf(theCopy, name) }
	effects := []live.Effect{
		side.Effect(comparison.ClipsCheck(theCopy, source).Else(fmt.Sprintf("the clips of %s are not as they were copied", side))),
		side.Effect(of(live.FactMute).Is(true).Else(fmt.Sprintf("%s is no longer muted", side))),
	}
	if plain && !side.Automated && !source.HasEnvelopes() && !source.LanesHidden() {
		devices := side.Effect(of(live.FactDevices).Is(source.Content.DevicesDigest).Else(fmt.Sprintf("the devices of %s are not as they were copied", side)))
		devices.Later = true // a Max device can show its parameters some time after it is made
		effects = append(effects, devices)
	}
	for i := range effects {
		effects[i].Replaceable = true
	}
	return effects
}

func settleCopy(tx *handles.Tx, h *comparison.Handle, write *handles.Write, news copied) error {
	side := h.Body.Side(news.Letter)
	side.Ref.ID, h.Body.SeenAt = write.Receipt.Bound[theCopy], time.Now().UTC()
	switch {
	case write.Outcome == live.NotExecuted:
		side.State, side.Made = comparison.NotStarted, false
		return nil
	case write.Outcome != live.Applied:
		side.Fail(comparison.NotCopied, "it was not copied whole: "+whyNot(write))
		return nil
	case !clipsHeld(write):
		side.Fail(comparison.NotCopied, "the copy's clips differ from those of its source")
	default:
		side.State = news.Then
	}
	comparison.Refresh(write, theCopy, live.FactName, &side.Name)
	side.Baseline.Named(side.Baseline.Name, side.Name)
	ids, _ := comparison.ReadBack[contentIDs](write, live.FactOf(theCopy, live.FactIDs))
	if news.Clip >= 0 && news.Clip < len(ids.Clips) {
		side.Part.ID = ids.Clips[news.Clip]
	}
	comparison.Accept(h)
	return comparison.Amend(tx, h, func(set *live.Set) { insertCopy(set, news.Source, side, ids) })
}

// clipsHeld reports whether a copy's first effect, which is about its clips, was not read to be false.
func clipsHeld(write *handles.Write) bool {
	effect := write.Effects[0]
	found, read := comparison.ReadBack[any](write, effect.Fact)
	return !read || effect.HeldBy(live.ValueOf(found))
}

// contentIDs is a track's "ids" fact: its clips in order, and its devices as [live.Content.AllDevices] yields them.
type contentIDs struct {
	Clips   []live.ClipID   `json:"clips"`
	Devices []live.DeviceID `json:"devices"`
}

// asCopied returns the track that copying makes for a side. Reading Live instead could take an edit for part of the copy.
func asCopied(source *live.Track, side *comparison.Side) live.Track {
	track := *source
	track.ID, track.Tag, track.Name, track.Mute, track.Solo = cmp.Or(side.Ref.ID, theCopy), side.Ref.Tag, side.Name, true, false
	track.Arm, track.ImplicitArm, track.Monitoring = new(false), new(false), new(live.MonitorOff)
	track.PlayingSlot, track.FiredSlot, track.Saved = new(-1), new(-1), live.Bound{}
	content := *track.Content
	content.Devices, content.InSession = cloneDevices(content.Devices), source.LanesHidden()
	track.Content, track.Clips = &content, slices.Clone(track.Clips)
	for i := range track.Clips {
		track.Clips[i].Playing, track.Clips[i].Triggered = false, false
	}
	return track
}

// insertCopy adds to a stored reading the track that a write made.
func insertCopy(set *live.Set, sourceID live.TrackID, side *comparison.Side, ids contentIDs) {
	at := slices.IndexFunc(set.Tracks, func(t live.Track) bool { return t.ID == sourceID })
	track := asCopied(&set.Tracks[at], side)
	if devices := slices.Collect(track.Content.AllDevices()); len(devices) == len(ids.Devices) && len(track.Clips) == len(ids.Clips) {
		for i, device := range devices {
			device.ID = ids.Devices[i]
		}
		for i := range track.Clips {
			track.Clips[i].ID = ids.Clips[i]
		}
	} else {
		track.Content, track.Clips = nil, nil
	}
	set.Tracks = slices.Insert(set.Tracks, at+1, track)
	for i := range set.OwnTracks() {
		set.Tracks[i].Index = i
	}
}

func cloneDevices(devices []live.Device) []live.Device {
	devices = slices.Clone(devices)
	for i := range devices {
		devices[i].Chains = slices.Clone(devices[i].Chains)
		for j := range devices[i].Chains {
			devices[i].Chains[j].Devices = cloneDevices(devices[i].Chains[j].Devices)
		}
	}
	return devices
}
