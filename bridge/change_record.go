package bridge

import (
	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live/diff"
)

// ChangeRecord turns a change into the record that get_changes and `reprise diff` give.
func ChangeRecord(change diff.Change) api.Change {
	words := diff.Word(change)
	record := api.Change{
		Kind: string(words.Kind), Code: string(change.Field), What: words.What, Old: words.Old, New: words.New,
		Message: words.Message, Shifted: change.Shifted, Basis: string(change.Basis),
	}
	if track := change.Track(); track != nil {
		record.TrackID, record.TrackName = new(api.TrackID(track.ID)), track.Name
	}
	if clip := change.Now.Clip; clip != nil {
		record.ClipID = api.ClipID(clip.ID)
	}
	if clip := change.Was.Clip; clip != nil && api.ClipID(clip.ID) != record.ClipID {
		record.OldClipID = api.ClipID(clip.ID)
	}
	if device := change.Now.Device; device != nil {
		record.DeviceID = api.DeviceID(device.ID)
	}
	if notes := change.Notes; notes != nil {
		record.Notes = &api.NoteChanges{Added: len(notes.Added), Removed: len(notes.Removed), Changed: len(notes.Changed), First: words.Notes}
	}
	return record
}

// UnobservedRecord turns something that could not be compared into its record.
func UnobservedRecord(unseen diff.Unseen) api.Unobserved {
	record := api.Unobserved{Code: string(unseen.Reason)}
	record.What, record.Reason = unseen.Words()
	if track := unseen.Place.Track; track != nil {
		record.TrackID, record.TrackName = api.TrackID(track.ID), track.Name
	}
	return record
}
