package parts

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
)

// repairsPerWrite bounds the notes that one callback reads and writes, and so how long it holds Live up.
const repairsPerWrite = 8

// synced is the note of a write that mends some of a side's clips.
type synced struct {
	Letter comparison.Letter `json:"letter"`
	// Source is the digest of the original's clips. Only a side's last write has it.
	Source live.Digest `json:"source,omitempty"`
}

var noteSynced = comparison.NoteKind("synced", func(_ *handles.Tx, h *comparison.Handle, write *handles.Write, news synced) error {
	baseline := &h.Body.Side(news.Letter).Baseline
	if write.Outcome == live.Applied && baseline.Proposed != "" {
		baseline.Reading = baseline.Proposed
	}
	if baseline.Proposed = ""; write.Outcome == live.Applied && news.Source != "" {
		baseline.Source, baseline.OwnPart = news.Source, false
	}
	return nil
})

// AddTo adds the mending to a plan, as one step. Each write moves the side's baseline along, so
// that a sync which is cut short leaves nothing that looks like the producer's edit.
func (m Mending) AddTo(plan *guard.Plan, v *comparison.View, edits comparison.Edits) {
	step, clips := len(plan.Steps), m.side.Track.Clips
	plan.Steps = append(plan.Steps, m.describe())
	plan.Warn(m.warnings(v.Set)...)
	for at := 0; at < len(m.repairs); at += repairsPerWrite {
		some := m.repairs[at:min(at+repairsPerWrite, len(m.repairs))]
		write, news := m.write(some), synced{Letter: m.side.Letter}
		if at+repairsPerWrite >= len(m.repairs) {
			write.Performs, news.Source = []int{step}, m.original.Track.Content.ClipsDigest
			write.Effects = append(write.Effects, m.lasting()...)
		}
		clips = mended(clips, some)
		write.Note, write.Commit = noteSynced(news), m.propose(v, clips, edits.OutlastsSync())
		plan.Writes = append(plan.Writes, write)
	}
}

func (m Mending) write(repairs []repair) guard.Write {
	var write guard.Write
	write.Guards = m.side.AsRead(live.FactFrozen)
	unchanged := func(clip *live.Clip, side *comparison.SideView) {
		write.Guards = append(write.Guards, side.ClipAsRead(clip, diff.ClipLabel(clip))...)
	}
	for _, each := range repairs {
		switch {
		case each.source == nil:
			unchanged(each.target, m.side)
			write.Steps = append(write.Steps, live.DeleteClip(each.target.ID))
		case each.target == nil:
			unchanged(each.source, m.original)
			write.Steps = append(write.Steps, live.CopyClip(each.source.ID, m.side.Track.ID))
		default:
			unchanged(each.source, m.original)
			unchanged(each.target, m.side)
			write.Steps = append(write.Steps, live.CopyNotes(each.source.ID, each.target.ID))
			write.Effects = append(write.Effects, live.Effect{
				Check: live.FactOf(each.target.ID, live.FactNotes).Is(each.source.NotesDigest).
					Else(fmt.Sprintf("the notes of %s are not those that were copied", m.side)),
				Within: m.side.Ref.Tag, Replaceable: true,
			})
		}
	}
	if check := comparison.ClipsCheck(m.side.Track.ID, m.original.Track); check.Name == live.FactClips {
		write.Read = []live.Fact{check.Fact} // the ledger knows the result by this
	}
	return write
}

// lasting returns the effect by which another epoch, in which no clip can be told by its id, sees that the sync was lost.
func (m Mending) lasting() []live.Effect {
	before := comparison.ClipsCheck(m.side.Track.ID, m.side.Track)
	if after := comparison.ClipsCheck(m.side.Track.ID, m.original.Track); before.Name != after.Name || before.Value == after.Value {
		return nil
	}
	effect := m.side.Effect(before.Fact.IsNot(before.Value).Else(fmt.Sprintf("%s has its earlier clips", m.side)))
	effect.Replaceable = true
	return []live.Effect{effect}
}

// mended returns a side's clips as some repairs leave them.
func mended(clips []live.Clip, repairs []repair) []live.Clip {
	clips = slices.Clone(clips)
	for _, each := range repairs {
		at := slices.IndexFunc(clips, func(c live.Clip) bool { return each.target != nil && c.ID == each.target.ID })
		switch {
		case each.source == nil:
			clips = slices.Delete(clips, at, at+1)
		case each.target == nil:
			clips = append(clips, *each.source)
		default:
			clip, from := &clips[at], each.source
			clip.Timing, clip.LengthBeats, clip.Digest = from.Timing, from.LengthBeats, from.Digest
			clip.NoteCount, clip.NotesDigest, clip.NotesKey = from.NoteCount, from.NotesDigest, from.NotesKey
		}
	}
	return clips
}

// propose returns the Commit that stores the baseline which a write will leave.
func (m Mending) propose(v *comparison.View, clips []live.Clip, otherEdits bool) func(*handles.Tx) error {
	return v.Commit(func(tx *handles.Tx, h *comparison.Handle) (err error) {
		baseline := &h.Body.Side(m.side.Letter).Baseline
		if otherEdits {
			baseline.Remember(diff.OfClips)
		}
		baseline.Proposed, err = baseline.Rewritten(tx, func(track *live.Track) { track.Clips = clips })
		if fault.Is(err, fault.NotFound) {
			return nil // a side with no baseline has none to move along
		}
		return err
	})
}
