package bridge

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/recovery"
	"github.com/reprise-live/reprise/bridge/internal/resume"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.GetLostWork, (*Bridge).getLostWork)

// notesDrawn is how many of a lost clip's notes are listed.
const notesDrawn = 256

func (b *Bridge) getLostWork(ctx context.Context, _ call, _ api.None) (out api.LostWork, err error) {
	look, err := b.observer.Look(ctx, b.observer.Whole)
	if err != nil {
		return out, err
	}
	offer, err := b.recoveries().Lost(ctx, look)
	if err != nil {
		return out, err
	}
	out.Observed, out.LiveStop = observedOf(look), string(offer.Stop)
	for _, item := range slices.Concat(offer.Items, offer.Elsewhere) {
		record, err := lostRecord(item)
		if err != nil {
			return out, err
		}
		out.Items = append(out.Items, record)
	}
	return out, nil
}

func lostBrief(item *recovery.Item) api.LostItemBrief {
	return api.LostItemBrief{ItemID: item.ID, Kind: string(item.Kind), TrackName: item.TrackName(), Name: item.Name()}
}

func lostRecord(item *recovery.Item) (record api.LostItem, err error) {
	record = api.LostItem{
		LostItemBrief: lostBrief(item), Code: string(item.Change.Field), ComesBack: string(item.Way), Reason: string(item.Reason),
		SetPath: item.Source.Path, LiveStop: string(item.Source.Ending), LastSeenAt: item.Source.SeenAt, Message: item.Message(),
	}
	if item.Way == recovery.ByHand {
		record.Advice = item.Advice()
	}
	switch was := item.Change.Was; item.Kind {
	case recovery.Comparison:
		record.Code, record.ComparisonID = string(item.Kind), item.Comparison.ID
	case recovery.Clip:
		record.Clip, err = lostClip(item, was.Clip)
	case recovery.Track:
		record.ClipCount = len(was.Track.Clips)
		if at := slices.IndexFunc(was.Track.Clips, func(c live.Clip) bool { return c.MIDI }); at >= 0 {
			record.Clip, err = lostClip(item, &was.Track.Clips[at])
		}
	default:
		record.Old, record.New = item.Change.Old.Text, item.Change.New.Text
	}
	return record, err
}

func lostClip(item *recovery.Item, clip *live.Clip) (*api.LostClip, error) {
	record := &api.LostClip{
		MIDI: clip.MIDI, Slot: clip.Slot, StartBeats: float64(clip.StartBeats), LengthBeats: float64(clip.LengthBeats), NoteCount: clip.NoteCount,
	}
	if clip.NotesKey == "" {
		return record, nil
	}
	notes, err := item.Notes(clip)
	for _, note := range notes[:min(len(notes), notesDrawn)] {
		record.Notes = append(record.Notes, api.LostNote{Pitch: note.Pitch, Start: float64(note.Start - clip.Timing.LoopStart), Duration: float64(note.Duration)})
	}
	return record, err
}

// wordLostWork adds the offer to a reply. Its call goes first after a crash, as recovering mends what the others would work around.
func wordLostWork(out *api.Resumption, s *resume.Situation) {
	offer := s.Lost
	out.LiveStop, out.LostWork = string(offer.Stop), each(offer.Items, lostBrief)
	if s.LostInCrash > 0 {
		out.Next = slices.Insert(out.Next, 0, api.NextCall{
			Call: api.RecoverWork.Name, Why: "Offer lostWork to the user; confirm only what they want back, and dismiss the rest if they say so",
		})
	} else if len(offer.Items) > 0 {
		out.Summary += " The Set lacks " + live.Count(len(offer.Items), "unsaved item") + " (lostWork), which may have been given up on purpose."
	}
}
