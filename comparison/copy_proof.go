package comparison

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// copied is the note of a write that copies the original.
type copied struct {
	Letter Letter `json:"letter"`
	// Then is the side's state once the copy is proved.
	Then   State        `json:"then"`
	Source live.TrackID `json:"source"`
	// Clip is the compared clip's place among the source's.
	Clip int `json:"clip"`
}

var noteCopied = NoteKind("copied", settleCopy)

func settleCopy(tx *handles.Tx, h *Handle, write *handles.Write, news copied) error {
	side := h.Body.Side(news.Letter)
	side.Ref.ID, h.Body.SeenAt = write.Receipt.Bound[theCopy], time.Now().UTC()
	clips, read := ReadBack[live.Digest](write, live.FactOf(theCopy, live.FactClips))
	switch {
	case write.Outcome == live.NotExecuted:
		side.State, side.Made = NotStarted, false
		return nil
	case write.Outcome == live.Unknown:
		side.State, side.Reason = Failed, "Live went away while it was being copied"
		return nil
	case write.Outcome != live.Applied:
		side.State, side.Reason = Failed, "the copy could not be set up: "+write.Receipt.Message
		return nil
	case read && clips != side.Baseline.Clips:
		side.State, side.Reason = Failed, "the copy's clips differ from the original's"
	default:
		side.State = news.Then
	}
	if name, ok := ReadBack[string](write, live.FactOf(theCopy, live.FactName)); ok {
		side.Name, side.Baseline.Name = name, name
	}
	side.Baseline.Settings, _ = ReadBack[live.Digest](write, live.FactOf(theCopy, live.FactSettings))
	ids, _ := ReadBack[contentIDs](write, live.FactOf(theCopy, live.FactIDs))
	if news.Clip < len(ids.Clips) {
		side.Part.ID = ids.Clips[news.Clip]
	}
	Accept(h)
	return Amend(tx, h, func(set *live.Set) { insertCopy(set, news.Source, side, ids) })
}

// contentIDs is a track's "ids" fact: its clips in order, and its devices as [live.Content.AllDevices] yields them.
type contentIDs struct {
	Clips   []live.ClipID   `json:"clips"`
	Devices []live.DeviceID `json:"devices"`
}

// insertCopy adds to a stored reading the track that a write made. Reading Live instead could take an edit for part of the copy.
func insertCopy(set *live.Set, sourceID live.TrackID, side *Side, ids contentIDs) {
	at := slices.IndexFunc(set.Tracks, func(t live.Track) bool { return t.ID == sourceID })
	track := set.Tracks[at]
	track.ID, track.Tag, track.Name, track.Mute, track.Solo = side.Ref.ID, side.Ref.Tag, side.Name, true, false
	track.Arm, track.ImplicitArm, track.Monitoring = new(false), new(false), new(live.MonitorOff)
	track.PlayingSlot, track.FiredSlot = new(-1), new(-1)
	content := *track.Content
	content.Devices = cloneDevices(content.Devices)
	track.Content, track.Clips = &content, slices.Clone(track.Clips)
	if devices := slices.Collect(content.AllDevices()); len(devices) == len(ids.Devices) && len(track.Clips) == len(ids.Clips) {
		for i, device := range devices {
			device.ID = ids.Devices[i]
		}
		for i := range track.Clips {
			track.Clips[i].ID, track.Clips[i].Playing, track.Clips[i].Triggered = ids.Clips[i], false, false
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
