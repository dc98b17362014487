// Package playhead remembers the loop and the start marker that playing has moved, so that they can be put back.
//
// They go back only while they are still as Reprise left them. One record is kept for each of the latest Sets.
package playhead

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// setsKept is how many Sets have a record.
const setsKept = 16

// Place is where a Set's loop and start marker are.
type Place struct {
	Loop  Loop       `json:"loop"`
	Start live.Beats `json:"start"`
}

// Loop is the Arrangement's loop.
type Loop struct {
	On     bool       `json:"on"`
	Start  live.Beats `json:"start"`
	Length live.Beats `json:"length"`
}

func (l Loop) String() string {
	return fmt.Sprintf("%s, beats %g to %g", live.FactLoop.Show(live.ValueOf(l.On)), l.Start, l.Start+l.Length)
}

// LoopOf returns the loop in a reading.
func LoopOf(song live.Song) Loop { return Loop{song.Loop, song.LoopStartBeats, song.LoopLengthBeats} }

// Holds returns the guards that the loop is where it is.
func (l Loop) Holds() []live.Check {
	const moved = "Live's loop has been changed"
	return []live.Check{
		live.OfSong(live.FactLoop).Is(l.On).Else(moved), live.OfSong(live.FactLoopStart).Is(l.Start).Else(moved), live.OfSong(live.FactLoopLength).Is(l.Length).Else(moved),
	}
}

// MoveTo returns the steps that move the loop, in an order in which it never reaches past the end of the song.
func (l Loop) MoveTo(to Loop) []live.Step {
	steps := []live.Step{live.Put(live.OfSong(live.FactLoopStart), to.Start), live.Put(live.OfSong(live.FactLoopLength), to.Length)}
	if to.Length < l.Length {
		slices.Reverse(steps)
	}
	return append(steps, live.Put(live.OfSong(live.FactLoop), to.On))
}

// move is where the producer had things, and where playing left them.
type move struct {
	Set  handles.SetRef `json:"set"`
	Own  Place          `json:"own"`
	Left Place          `json:"left"`
	// From is where the latest play found them. They are still there if Live refused its write.
	From Place     `json:"from"`
	At   time.Time `json:"at"`
}

// References declares that a move keeps nothing else from being pruned.
func (*move) References() handles.References { return handles.References{} }

var shelf = handles.Shelf[move]{Kind: "playhead", Private: true}.Declared()

func (m move) leftLoop(now Place) bool { return now.Loop == m.Left.Loop || now.Loop == m.From.Loop }
func (m move) leftStart(now Place) bool {
	return now.Start == m.Left.Start || now.Start == m.From.Start
}

// then returns the move that two in a row amount to. What the producer has set in between is their own.
func (m move) then(later move) move {
	if m.leftLoop(later.Own) {
		later.Own.Loop = m.Own.Loop
	}
	if m.leftStart(later.Own) {
		later.Own.Start = m.Own.Start
	}
	return later
}

// Memory stores the moves.
type Memory struct {
	Store    *handles.Store
	Observer *handles.Observer
}

// Remember has a write, if it moves the loop or the start marker, store where they were.
func (m Memory) Remember(ctx context.Context, set *live.Set, write *guard.Write) error {
	if !slices.ContainsFunc(write.Steps, new(Place).follow) {
		return nil
	}
	now, earlier, err := m.recall(ctx, set)
	if err != nil {
		return err
	}
	record := &handles.Handle[move]{ID: handles.NewID(shelf.Kind), Open: true, Body: move{handles.RefOf(set), now, now, now, time.Now().UTC()}}
	for _, step := range write.Steps {
		record.Body.Left.follow(step)
	}
	if earlier != nil {
		record.Body = earlier.Body.then(record.Body)
	}
	write.Commit = func(tx *handles.Tx) error { return replace(tx, earlier, record) }
	return nil
}

// follow moves the place as a step would, and reports whether the step concerns it.
func (p *Place) follow(step live.Step) bool {
	if step.Lease != "" {
		return false // the lease puts it back
	}
	beats, _ := live.As[live.Beats](live.ValueOf(step.Value))
	switch fact, _ := step.Sets(); fact {
	case live.OfSong(live.FactLoop):
		p.Loop.On = step.Value == true
	case live.OfSong(live.FactLoopStart):
		p.Loop.Start = beats
	case live.OfSong(live.FactLoopLength):
		p.Loop.Length = beats
	case live.OfSong(live.FactStartTime):
		p.Start = beats
	default:
		return false
	}
	return true
}

func replace(tx *handles.Tx, earlier, record *handles.Handle[move]) error {
	all, err := shelf.Open(tx)
	if err != nil {
		return err
	}
	for i, each := range all {
		if i >= setsKept-1 || earlier != nil && each.ID == earlier.ID {
			if err := tx.Drop(shelf.Kind, each.ID); err != nil {
				return err
			}
		}
	}
	return shelf.Put(tx, record)
}

// recall returns where things are now, and the record of this Set or nil.
func (m Memory) recall(ctx context.Context, set *live.Set) (Place, *handles.Handle[move], error) {
	record, err := m.record(set)
	if err != nil {
		return Place{}, nil, err
	}
	values, err := m.Observer.Facts(ctx, set.Epoch, live.OfSong(live.FactStartTime))
	if err != nil {
		return Place{}, nil, err
	}
	start, _ := live.As[live.Beats](values[0])
	return Place{LoopOf(set.Song), start}, record, nil
}

func (m Memory) record(set *live.Set) (*handles.Handle[move], error) {
	all, err := shelf.Open(m.Store)
	for _, record := range all {
		if m.Observer.Relate(record.Body.Set, set).Proved() {
			return record, nil
		}
	}
	return nil, err
}
