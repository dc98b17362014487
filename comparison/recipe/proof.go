package recipe

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/names"
)

const loadingNote = "loading"

// loading is the note of a write that loads a device.
type loading struct {
	Letter comparison.Letter `json:"letter"`
	Track  live.TrackID      `json:"track"`
	Title  string            `json:"title"`
	Kind   browser.Kind      `json:"kind,omitempty"`
	// From is the track's lineup as Live is asked to load.
	From live.Lineup `json:"from"`
	// Again is true if the track's instrument had the item's name already.
	Again bool `json:"again,omitempty"`
	// Rename is the name that the write gives the track, if any.
	Rename string `json:"rename,omitempty"`
	// Was is what the side goes back to if the write never runs.
	Was comparison.Making `json:"was"`
}

var (
	noteLoading = comparison.NoteKind(loadingNote, settleLoad)
	_           = comparison.OnEvent(followLoad)
	_           = comparison.OnEvent(abandonStages)
)

// judge settles a stage by the lineup after its load. Live keeps the device for a preset of the same class, so a new name is proof too.
// In the load's own callback nobody else can have made the change. Later the producer may have, so an instrument must bear the item's name.
func (l loading) judge(side *comparison.Side, now live.Lineup, devices live.Digest, sameCallback bool) {
	replaced := now.ID != "" && (now.ID != l.From.ID || now.Name != l.From.Name)
	added := len(now.Effects) == len(l.From.Effects)+1
	title := live.Quote(l.Title)
	fail := func(format string, args ...any) { side.Fail(comparison.NotLoaded, fmt.Sprintf(format, args...)) }
	switch {
	case replaced && (sameCallback || names.Same(now.Name, l.Title)):
		side.Loaded.Name, side.Loaded.Now, side.Loaded.Effect = now.Name, "", false
		side.StageDone(devices)
	case replaced:
		fail("its instrument became %s, which is not proved to be %s", live.Quote(now.Name), title)
	case added && (sameCallback || l.Kind != browser.Instrument):
		side.Loaded.Name, side.Loaded.Now, side.Loaded.Effect = "", "", true
		side.StageDone(devices)
	case l.Again:
		fail("nothing shows that Live loaded %s again; it may leave a plug-in that is already there as it is", title)
	default:
		fail("nothing shows that Live loaded %s onto it; it may be missing, broken, not authorized or not for this kind of track", title)
	}
}

func settleLoad(_ *handles.Tx, h *comparison.Handle, write *handles.Write, news loading) error {
	side := h.Body.Side(news.Letter)
	if side.Awaits != write.Request.Leases[0].ID {
		return nil // the write was given up on, and the side has been loaded again since
	}
	if !settleStage(side, write, news.Track, news.Was, comparison.NotLoaded) {
		return nil
	}
	now, read := comparison.ReadBack[live.Lineup](write, live.FactOf(news.Track, live.FactInstrument))
	devices, _ := comparison.ReadBack[live.Digest](write, live.FactOf(news.Track, live.FactDevices))
	if read && (now.ID != news.From.ID || now.Name != news.From.Name || !slices.Equal(now.Effects, news.From.Effects)) {
		news.judge(side, now, devices, true)
	}
	return nil
}

// settleStage deals with a stage's write that was not applied, and reports whether it was.
func settleStage(side *comparison.Side, write *handles.Write, track live.TrackID, was comparison.Making, cause comparison.Cause) bool {
	if write.Outcome == live.Applied {
		comparison.Refresh(write, track, live.FactName, &side.Name)
		for _, step := range write.Request.Steps {
			if typed, _ := step.Value.(string); step.Of == string(track) && step.Fact == live.FactName {
				side.Baseline.Named(typed, side.Name)
			}
		}
		return true
	}
	if write.Outcome == live.NotExecuted {
		side.GoBackTo(was)
	}
	if side.State == comparison.Loading {
		side.Fail(cause, "it was not made as asked: "+whyNot(write))
	}
	return false
}

// whyNot says why a settled write was not applied.
func whyNot(write *handles.Write) string {
	switch at := write.Receipt.Guard; {
	case write.Outcome == live.Unknown:
		return "Live went away meanwhile"
	case at != nil && *at < len(write.Request.Guards):
		return write.Request.Guards[*at].Reason
	}
	return write.Receipt.Message
}

// followLoad judges a load that did not show in its own callback, from what its lease last saw. The script watches with or without a daemon.
func followLoad(tx *handles.Tx, event guard.Event) error {
	lease := event.Lease
	if lease == nil || lease.Phase == live.Holding {
		return nil
	}
	for _, write := range event.Operation.Writes {
		news, ok := noted[loading](write, loadingNote)
		if !ok || write.Request.Leases[0].ID != lease.ID {
			continue
		}
		h, err := comparison.Shelf.Get(tx, event.Operation.Handle)
		if err != nil || h.Body.Side(news.Letter).Awaits != lease.ID {
			return err
		}
		side, now, devices := h.Body.Side(news.Letter), news.From, live.Digest("")
		if len(lease.Notes) == 2 {
			now, _ = live.As[live.Lineup](lease.Notes[0])
			devices, _ = live.As[live.Digest](lease.Notes[1])
		}
		if news.judge(side, now, devices, false); event.Operation.Stopped {
			abandon(side)
		}
		return comparison.Shelf.Put(tx, h)
	}
	return nil
}

// abandonStages fails each side that an operation worked on and left with stages to do, so that none stays loading.
func abandonStages(tx *handles.Tx, event guard.Event) error {
	if !event.Concluded && (event.Write == nil || !event.Operation.Stopped) {
		return nil
	}
	for _, write := range event.Operation.Writes {
		news, ok := noted[struct{ Letter comparison.Letter }](write, copiedNote, loadingNote, tunedNote)
		if !ok || write.Outcome != live.Applied {
			continue
		}
		if err := comparison.Alter(event.Operation.Handle, func(h *comparison.Handle) { abandon(h.Body.Side(news.Letter)) })(tx); err != nil {
			return err
		}
	}
	return nil
}

func abandon(side *comparison.Side) {
	if side.State == comparison.Loading && side.Awaits == "" {
		side.Fail(comparison.Interrupted, "it was copied, but the operation ended before it was finished; ask for that candidate again")
	}
}

// noted returns a write's note, if it is of one of these kinds.
func noted[T any](write handles.Write, kinds ...string) (T, bool) {
	var n comparison.Note[T]
	err := json.Unmarshal(write.Note, &n)
	return n.Body, err == nil && slices.Contains(kinds, n.Kind)
}
