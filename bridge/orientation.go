package bridge

import (
	"cmp"
	"context"
	"fmt"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/tonal"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.GetSessionOrientation, (*Bridge).getOrientation)

func (b *Bridge) getOrientation(ctx context.Context, _ call, _ api.None) (out api.Orientation, err error) {
	var set *live.Set
	if set, out.Observed, out.Reason, err = b.nowOrLast(ctx, b.readSelection); err != nil {
		return out, err
	}
	defer func() { out.Storage = publicFault(b.store.Trouble(), false) }()
	if out.Unfinished, err = b.countUnfinished(); err != nil || set == nil {
		return out, err
	}
	song := set.Song
	out.Set = &api.SetSummary{Path: song.Path, Name: setName(song.Path), Tracks: set.OwnTracks()}
	if out.Live == api.Connected {
		out.Sections = publicSections(song)
		if out.Set.SaveNotice, out.Set.SaveCode, err = b.saveNotice(ctx, set); err != nil {
			return out, err
		}
	}
	out.TempoBPM, out.Playing, out.Recording = &song.Tempo, &song.Playing, &song.Recording
	out.Metre = &api.Metre{Numerator: song.Numerator, Denominator: song.Denominator}
	out.ConfiguredKey = &api.Key{Root: live.NoteName(song.RootNote), Scale: song.ScaleName, Enabled: song.ScaleMode}

	track := set.Track(song.SelectedTrackID)
	if track == nil {
		return out, nil
	}
	out.Selected = &api.SelectedPart{TrackID: api.TrackID(track.ID), TrackName: track.Name, TrackKind: string(track.Kind)}
	clip := cmp.Or(track.Clip(song.DetailClipID), track.Clip(song.HighlightedClipID))
	if clip == nil {
		if track, clip = set.Clip(song.DetailClipID); clip == nil {
			return out, nil
		}
	}
	out.Selected.ClipID, out.Selected.ClipName, out.Selected.ClipTrackID = new(api.ClipID(clip.ID)), &clip.Name, new(api.TrackID(track.ID))
	switch {
	case !clip.MIDI || track.Content == nil:
	case clip.NotesUnread:
		out.TonalEvidence = &api.TonalEvidence{
			ClipID: api.ClipID(clip.ID), TotalNotes: clip.NoteCount, Truncated: true, Notice: "This clip has more notes than are read, so none was examined.",
		}
	default:
		notes, err := b.store.Notes(clip)
		if err != nil {
			return out, err
		}
		out.TonalEvidence = tonalRecord(clip, len(notes), tonal.Weigh(track, notes))
	}
	return out, nil
}

func tonalRecord(clip *live.Clip, notes int, evidence tonal.Evidence) *api.TonalEvidence {
	out := &api.TonalEvidence{
		ClipID: api.ClipID(clip.ID), NotesExamined: evidence.Examined, TotalNotes: notes, Truncated: evidence.Examined < notes,
		PitchClasses: evidence.PitchClasses, LikelyKeys: each(evidence.Keys, func(key tonal.Key) api.Key { return api.Key{Root: key.Root, Scale: key.Scale} }),
		Notice: "From this one clip's unmuted notes, before any MIDI effect or transposition; it is not the key of the Set.",
	}
	if out.Truncated {
		out.Notice += fmt.Sprintf(" Only the first %d of %d notes were examined.", evidence.Examined, notes)
	}
	if evidence.Drums {
		out.Notice += " Its notes pick drum sounds, so they suggest no key."
	} else if evidence.TooFew {
		out.Notice += " It has too few different notes to suggest a key."
	}
	return out
}

// readSelection reads the outline, the sections and, in full, the selected track and the track of the clip in Clip View.
func (b *Bridge) readSelection(ctx context.Context) (*live.Set, error) {
	return b.observer.ReadWithSections(ctx, func(set *live.Set) ([]*live.Track, error) {
		song := set.Song
		if song.DetailClipID == "" && song.HighlightedClipID == "" {
			return nil, nil
		}
		tracks := []*live.Track{set.Track(song.SelectedTrackID)}
		if song.DetailClipID == "" || song.DetailClipID == song.HighlightedClipID {
			return tracks, nil
		}
		values, err := b.observer.Facts(ctx, set.Epoch, live.FactOf(song.DetailClipID, live.FactTrack))
		if err != nil {
			return nil, err
		}
		owner, _ := live.As[live.TrackID](values[0])
		return append(tracks, set.Track(owner)), nil
	})
}
