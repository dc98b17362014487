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
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

var _ = handle(api.ExportClipMIDI, (*Bridge).exportClip)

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
	var found recovery.ClipReading
	if in.Since == "" {
		found, err = recovery.ClipNowOrLast(ctx, b.observer, id)
		out.Live = connection(found.Silence)
	} else {
		_, silence := b.observer.Open()
		out.Live = connection(silence)
		found, err = recovery.ClipAsOf(b.checkpoints, in.Since, id)
	}
	if err != nil {
		return out, err
	}
	if !found.Clip.MIDI {
		return out, fault.New(fault.NotEligible, "this is an audio clip, which has no notes").WithField("clipId").WithNext("list_tracks")
	}
	notes, err := b.store.Notes(found.Clip)
	if err != nil {
		return out, err
	}
	var file []byte
	if file, out.TotalNotes, out.Warnings, err = recovery.MIDIFile(found.Clip, notes, found.Tempo); err != nil {
		return out, err
	}
	if out.ObservedAt, out.Source = &found.At, "live"; found.Recalled != "" {
		out.Source = "observation"
		out.Warnings = slices.Insert(out.Warnings, 0, fmt.Sprintf("These are the notes as observed at %s: %s.", found.At.Format(time.RFC3339), found.Recalled))
	}
	if out.Path = in.Path; in.Path == "" {
		out.Path, err = recovery.WriteExport(b.config.Home, found, file)
		return out, err
	}
	switch err := recovery.CreateFile(in.Path, file); {
	case errors.Is(err, fs.ErrExist):
		return out, api.Invalid("path", "already exists, and nothing is overwritten; choose another name")
	case err != nil:
		return out, api.Invalid("path", "cannot be written: %w", err)
	}
	return out, nil
}
