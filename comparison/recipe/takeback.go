package recipe

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/fault"
)

// Live shows a device's parameters, and whether a plug-in is an instrument, only once it is loaded.
// A copy whose recipe proves wrong in those ways is deleted again, so that the Set is as if it had been refused.

const takeBackWords = ". If the loaded device proves not to fit that, delete the copy again"

// mayProveWrong returns the causes of failure that would show a new copy's recipe to be wrong.
func (w *work) mayProveWrong(items catalogue) (causes []comparison.Cause) {
	if w.source == nil {
		return nil
	}
	for at, stage := range w.left() {
		if len(stage.Path) == 0 {
			continue
		}
		if at+1 < len(w.left()) {
			causes = append(causes, comparison.Refused)
		}
		if w.source.Track.Kind != live.MIDITrack && items.at(stage.Path).Kind == browser.EitherKind {
			causes = append(causes, comparison.NotLoaded)
		}
	}
	return causes
}

// takeBack deletes a failed copy if its recipe has proved wrong and nobody has touched it, and reports whether it did.
func (m Maker) takeBack(ctx context.Context, run *guard.Run, earlier *comparison.View, w *work, items catalogue) bool {
	causes := w.mayProveWrong(items)
	if len(causes) == 0 {
		return false
	}
	v, err := m.Reread(ctx, earlier, w.side.Letter)
	if err != nil {
		return false
	}
	side := v.Side(w.side.Letter)
	if side.Track == nil || !side.Track.Mute || !slices.Contains(causes, side.Cause) {
		return false
	}
	if edits, err := m.Edits(v, side); err != nil || edits.DevicesEdited() || len(edits.Changes) > 0 {
		return false
	}
	_, err = run.Write(v.Deletion(side, side.AsRead(live.FactMute)...))
	return err == nil
}

// finishIfEmpty ends a new comparison whose every copy has been taken back, as it would hold the track against a corrected request.
func (m Maker) finishIfEmpty(id string) {
	err := m.Store.Update(comparison.Alter(id, func(h *comparison.Handle) {
		if slices.ContainsFunc(h.Body.Sides, func(side comparison.Side) bool { return takenBack(&side) }) {
			comparison.FinishIfEmpty(h)
		}
	}))
	if err != nil && !fault.Is(err, fault.NotFound) {
		m.Log.Warn("a comparison with no candidates stays open", "comparison", id, "error", err)
	}
}

// takenBack reports whether a side went because it could not be made, which is no decision against its recipe.
func takenBack(side *comparison.Side) bool {
	return side.Discarded && (side.Cause == comparison.Refused || side.Cause == comparison.NotLoaded)
}
