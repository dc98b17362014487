package comparison

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

const (
	loadingNote = "loading"
	// replacing marks, for the time of a load, the name of an instrument that already bears the sound's.
	replacing = " (replacing)"
)

// loading is the note of a write that loads a sound.
type loading struct {
	Letter Letter       `json:"letter"`
	Track  live.TrackID `json:"track"`
	Title  string       `json:"title"`
	// From is the track's lineup as Live is asked to load.
	From live.Lineup `json:"from"`
	// Rename is the name that the write gives the track, if any.
	Rename string `json:"rename,omitempty"`
	// Was is what the side goes back to if the write never runs.
	Was sound `json:"was"`
}

// sound is the part of a side that a load changes.
type sound struct {
	State  State    `json:"state"`
	Reason string   `json:"reason,omitempty"`
	Path   []string `json:"path,omitempty"`
	Preset string   `json:"preset,omitempty"`
}

func (s *Side) take(sound sound) {
	s.State, s.Reason, s.BrowserPath, s.Preset, s.Awaits = sound.State, sound.Reason, sound.Path, sound.Preset, ""
	s.Loaded.Now = ""
}

func (s *Side) fail(reason string) { s.State, s.Reason, s.Awaits = Failed, reason, "" }

var (
	noteLoading = NoteKind(loadingNote, settleLoad)
	_           = OnEvent(followLoad)
	_           = OnEvent(abandonCopies)
)

// judge settles a side by its lineup after a load. Live keeps the device for a preset of the same class, so a new name is proof too.
// In the load's own callback nobody else can have made the change. Later the producer may have, so it must bear the sound's name.
func (l loading) judge(side *Side, now live.Lineup, devices live.Digest, sameCallback bool) {
	replaced := now.ID != "" && (now.ID != l.From.ID || now.Name != l.From.Name)
	switch {
	case replaced && (sameCallback || strings.EqualFold(now.Name, l.Title)):
		side.loaded(now.Name, devices)
	case replaced:
		side.fail(fmt.Sprintf("its instrument became %q, which is not proved to be %q", now.Name, l.Title))
	case len(now.Effects) > len(l.From.Effects):
		side.fail(fmt.Sprintf("%q is an effect, not an instrument", l.Title))
	case strings.HasSuffix(l.From.Name, replacing):
		side.fail(fmt.Sprintf("nothing shows that Live loaded %q again; it may leave a plug-in that is already there as it is", l.Title))
	default:
		side.fail(fmt.Sprintf("nothing shows that Live loaded %q; it may be missing, broken or not authorized", l.Title))
	}
}

func settleLoad(_ *handles.Tx, h *Handle, write *handles.Write, news loading) error {
	side := h.Body.Side(news.Letter)
	if name, _ := ReadBack[string](write, live.FactOf(news.Track, live.FactName)); news.Rename != "" && write.Outcome == live.Applied {
		side.Name, side.Baseline.Name = name, name
	}
	now, read := ReadBack[live.Lineup](write, live.FactOf(news.Track, live.FactInstrument))
	devices, _ := ReadBack[live.Digest](write, live.FactOf(news.Track, live.FactDevices))
	switch {
	case side.Awaits != write.Request.Leases[0].ID:
		// The write was given up on, and the side has been loaded again since.
	case write.Outcome == live.NotExecuted:
		if side.take(news.Was); side.State == Loading {
			side.fail("its sound was not loaded: " + refusalOf(write))
		}
	case write.Outcome == live.Unknown:
		side.fail("Live went away while it was loading")
	case write.Outcome != live.Applied:
		side.fail("its sound was not loaded: " + write.Receipt.Message)
	case read && !sameLineup(now, news.From):
		news.judge(side, now, devices, true)
	}
	return nil
}

func refusalOf(write *handles.Write) string {
	if at := write.Receipt.Guard; at != nil && *at < len(write.Request.Guards) {
		return write.Request.Guards[*at].Reason
	}
	return write.Receipt.Message
}

func sameLineup(a, b live.Lineup) bool {
	return a.ID == b.ID && a.Name == b.Name && slices.Equal(a.Effects, b.Effects)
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
		h, err := Shelf.Get(tx, event.Operation.Handle)
		if err != nil || h.Body.Side(news.Letter).Awaits != lease.ID {
			return err
		}
		now, devices := news.From, live.Digest("")
		if len(lease.Notes) == 2 {
			now, _ = live.As[live.Lineup](lease.Notes[0])
			devices, _ = live.As[live.Digest](lease.Notes[1])
		}
		news.judge(h.Body.Side(news.Letter), now, devices, false)
		return Shelf.Put(tx, h)
	}
	return nil
}

// abandonCopies fails each copy that an operation made and ended without loading, so that none stays loading.
func abandonCopies(tx *handles.Tx, event guard.Event) error {
	if !event.Concluded {
		return nil
	}
	for _, write := range event.Operation.Writes {
		news, ok := noted[copied](write, "copied")
		if !ok || news.Then != Loading {
			continue
		}
		if err := Shelf.Change(tx, event.Operation.Handle, func(h *Handle) error {
			if side := h.Body.Side(news.Letter); side.State == Loading && side.Awaits == "" {
				side.fail("it was copied, but the operation ended before its sound was loaded; ask for that sound again")
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// noted returns a write's note, if it is of this kind.
func noted[T any](write handles.Write, kind string) (T, bool) {
	var n note[T]
	err := json.Unmarshal(write.Note, &n)
	return n.Body, err == nil && n.Kind == kind
}
