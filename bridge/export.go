package bridge

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/recovery"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

var _ = handle(api.ExportClipMIDI, (*Bridge).exportClip)

// clipReading is a clip as it was read at one time.
type clipReading struct {
	track *live.Track
	clip  *live.Clip
	// tempo is zero if it is no longer known.
	tempo float64
	at    time.Time
	// recalled is empty for a clip read just now, and otherwise says why it was not.
	recalled string
}

func (b *Bridge) exportClip(ctx context.Context, _ call, in api.ExportClipMIDIInput) (out api.ExportedMIDI, err error) {
	id, err := live.ParseID[live.ClipID]("clipId", string(in.ClipID))
	switch extension := strings.ToLower(filepath.Ext(in.Path)); {
	case err != nil:
		return out, err
	case in.Path == "":
	case !filepath.IsAbs(in.Path):
		return out, api.Invalid("path", "must be absolute, as the daemon does not share your working folder")
	case extension != ".mid" && extension != ".midi":
		return out, api.Invalid("path", "must end in .mid, or Live will not take the file")
	}
	var found clipReading
	if in.Since == "" {
		found, out.Live, err = b.clipNowOrLast(ctx, id)
	} else {
		_, silence := b.observer.Open()
		out.Live = connection(silence)
		found, err = b.clipAsOf(in.Since, id)
	}
	if err != nil {
		return out, err
	}
	if !found.clip.MIDI {
		return out, fault.New(fault.NotEligible, "this is an audio clip, which has no notes").WithField("clipId").WithNext("list_tracks")
	}
	notes, err := b.store.Notes(found.clip)
	if err != nil {
		return out, err
	}
	var file []byte
	if file, out.TotalNotes, out.Warnings, err = recovery.MIDIFile(found.clip, notes, found.tempo); err != nil {
		return out, err
	}
	if out.ObservedAt, out.Source = &found.at, "live"; found.recalled != "" {
		out.Source = "observation"
		out.Warnings = slices.Insert(out.Warnings, 0, fmt.Sprintf("These are the notes as observed at %s: %s.", found.at.Format(time.RFC3339), found.recalled))
	}
	if out.Path = in.Path; in.Path == "" {
		out.Path, err = b.writeExport(found, file)
		return out, err
	}
	switch err := createFile(in.Path, file); {
	case errors.Is(err, fs.ErrExist):
		return out, api.Invalid("path", "already exists, and nothing is overwritten; choose another name")
	case err != nil:
		return out, api.Invalid("path", "cannot be written: %w", err)
	}
	return out, nil
}

func (b *Bridge) clipNowOrLast(ctx context.Context, id live.ClipID) (clipReading, api.Connection, error) {
	set, track, err := handles.ReadOwner(ctx, b.observer, "clipId", id)
	if err == nil {
		return clipReading{track: track, clip: track.Clip(id), tempo: set.Song.Tempo, at: track.Content.At}, api.Connected, nil
	}
	state := api.Connected
	why := "the clip has been deleted in Live"
	switch open, _ := b.observer.Open(); {
	case fault.Unanswered(err):
		state, why = connection(err), err.Error()
	case !fault.Is(err, fault.StaleID):
		return clipReading{}, state, err
	case open.Epoch != live.EpochOf(id):
		why = "its id dates from before the Set was opened or the script was loaded"
	}
	if track, err = handles.LastOwner(b.observer, id); err != nil {
		return clipReading{}, state, err
	} else if track == nil {
		return clipReading{}, state, fault.New(fault.NotFound, "%s, and no reading of its notes is kept; a checkpoint may have one, so pass that as since", why).
			WithField("clipId").WithNext("resume_session")
	}
	found := clipReading{track: track, clip: track.Clip(id), at: track.Content.At, recalled: why}
	if set, err = b.observer.Last(live.EpochOf(id)); set != nil {
		found.tempo = set.Song.Tempo
	}
	return found, state, err
}

func (b *Bridge) clipAsOf(since string, id live.ClipID) (clipReading, error) {
	baseline, err := b.checkpoints.Baseline("since", since)
	set := baseline.Reading
	if err != nil {
		return clipReading{}, err
	} else if set == nil {
		return clipReading{}, fault.New(fault.NotFound, "%s has no reading of the Set", since).WithField("since").WithNext("resume_session")
	}
	track, clip := set.Clip(id)
	if clip == nil || track.Content == nil {
		return clipReading{}, fault.New(fault.NotFound, "the baseline of %s has no clip with this id; "+
			"get_changes gives the id that a clip had then as oldClipId", since).WithField("clipId").WithNext("get_changes")
	}
	return clipReading{track, clip, set.Song.Tempo, set.At, "that is the baseline of " + since}, nil
}
