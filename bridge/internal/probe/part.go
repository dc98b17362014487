package probe

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
)

const (
	slowLoadSeconds = 2
	// soloSeconds only has to outlast the callback, whose read-back must see the arm and the solo.
	soloSeconds = 0.05
	armFollows  = "the arm follows the selection"
)

var (
	pitches = []int{48, 55, 52, 55}
	// Every edition has Drift.
	instrument = browser.Path{"Instruments", "Drift"}
)

// addPart adds a muted MIDI track with a clip and an instrument.
func (t *trial) addPart(ctx context.Context) error {
	f, tag := t.Findings, handles.NewTag()
	of := func(name live.Property) live.Fact { return live.FactOf(fresh, name) }
	a, err := t.add(tag, live.Write{
		Steps: []live.Step{live.CreateMIDITrack(fresh, tag), live.Put(of(live.FactName), t.Name), live.Put(of(live.FactMute), true), live.CreateClip(fresh, pitches...)},
		Read:  []live.Fact{of(live.FactArm), of(live.FactImplicitArm), of(live.FactDeviceCount), of(live.FactPointer)},
	})
	if err != nil {
		return err
	}
	t.part, t.Devices = a.made, max(t.Devices, value[int](a, of(live.FactDeviceCount)))
	f.note("template-devices", t.Devices == 0, "%d", t.Devices)
	f.note("pointer-reuse", value[string](a, of(live.FactPointer)) == t.recorderPointer, "")
	if f.note("new-track-arm", !value[bool](a, of(live.FactArm)), ""); f.differs("arm-on-select") {
		f.skip(armFollows, "new-track-arm")
	}
	_, track, err := handles.ReadOwner(ctx, t.Observer, "trackId", t.part)
	if err != nil {
		return err
	} else if len(track.Clips) != 1 {
		return fmt.Errorf("the new track has %d clips", len(track.Clips))
	}
	// Push arms the track in a callback of its own, so the later reading counts too.
	f.note("implicit-arm", !value[bool](a, of(live.FactImplicitArm)) && (track.ImplicitArm == nil || !*track.ImplicitArm), "")
	t.Part, t.Clip = &Part{TrackID: t.part, ClipID: track.Clips[0].ID}, track.Clips[0].Digest
	return t.loadInstrument(ctx, len(track.Content.Devices) == 0)
}

func (t *trial) loadInstrument(ctx context.Context, bare bool) error {
	f := t.Findings
	found, err := browser.Find(ctx, t.conn, instrument)
	if err != nil {
		return err
	}
	if found[0].Refusal != nil || found[0].Hidden {
		f.skip("the browser does not offer Drift", "load-shows", "load-time", "load-arms")
		return nil //nolint:nilerr // the other checks need no instrument
	}
	of := func(name live.Property) live.Fact { return live.FactOf(t.part, name) }
	before, err := t.conn.Facts(ctx, of(live.FactInstrument))
	if err != nil {
		return err
	}
	shown := watch(of(live.FactInstrument).Is(before[0]), patience, of(live.FactArm))
	a, err := t.write(guard.Write{Write: live.Write{
		Steps:  []live.Step{live.Put(of(live.FactArm), false), live.LoadItem(t.part, found[0].Key)},
		Leases: []live.Lease{shown}, Read: append(knobFacts(t.part), of(live.FactInstrument)),
	}})
	if err != nil {
		return err
	}
	seen, err := t.watched(ctx, a, shown)
	if err != nil {
		return err
	}
	spent := value[pulse](a, live.OfSong(live.FactPulse)).Spent
	f.note("load-time", spent < slowLoadSeconds, "%.0f ms", spent*1000)
	f.note("load-shows", !a.values[of(live.FactInstrument)].Equals(before[0]), "")
	f.note("load-arms", seen.notes[0].Equals(true), "")
	switch {
	case !seen.changed:
		f.skip("the load changed nothing", "load-shows", "load-arms")
	case !bare:
		f.skip("the track came with a device", "load-arms")
	}
	return nil
}

// copyPart copies the part with no care taken, to see what a copy inherits, and deletes the copy.
func (t *trial) copyPart(ctx context.Context) error {
	f, tag := t.Findings, handles.NewTag()
	source := func(name live.Property) live.Fact { return live.FactOf(t.part, name) }
	copied := func(name live.Property) live.Fact { return live.FactOf(fresh, name) }
	lease := live.Lease{ID: guard.NewLease(), Seconds: soloSeconds, Cleanup: []live.Step{
		live.Put(copied(live.FactSolo), false).To("unsolo the copy"), live.Put(copied(live.FactArm), false).To("disarm the copy"),
	}}
	w := live.Write{Leases: []live.Lease{lease}, Read: knobFacts(t.part), Steps: []live.Step{
		live.Put(source(live.FactScratch), tag), live.Put(source(live.FactArm), true).Under(lease.ID), live.Put(source(live.FactSolo), true).Under(lease.ID),
		live.DuplicateTrack(t.part, fresh, tag),
	}}
	for _, name := range []live.Property{live.FactIndex, live.FactName, live.FactMute, live.FactScratch, live.FactArm, live.FactSolo, live.FactNoteIDs} {
		w.Read = append(w.Read, source(name), copied(name))
	}
	a, err := t.add(tag, w)
	if err != nil {
		return err
	}
	is := func(fact live.Fact) bool { return value[bool](a, fact) }
	offset := value[int](a, copied(live.FactIndex)) - value[int](a, source(live.FactIndex))
	f.note("copy-place", offset == 1, "at %+d", offset)
	f.note("copy-name-mute", value[string](a, copied(live.FactName)) == t.Name && is(copied(live.FactMute)), "")
	f.note("copy-data", value[live.Tag](a, copied(live.FactScratch)) == tag, "")
	f.note("copy-arm-solo", is(copied(live.FactArm)) && is(copied(live.FactSolo)), "armed %t, soloed %t", is(copied(live.FactArm)), is(copied(live.FactSolo)))
	if f.note("copy-source-arm", is(source(live.FactArm)), ""); f.differs("arm-on-select") {
		f.skip(armFollows, "copy-source-arm")
	}
	ids := value[[]int](a, source(live.FactNoteIDs))
	if f.note("copy-note-ids", slices.Equal(ids, value[[]int](a, copied(live.FactNoteIDs))), ""); len(ids) == 0 {
		f.skip("Live gave no ids", "copy-note-ids")
	}
	if _, err := t.ended(ctx, lease.ID); err != nil {
		return err
	}
	if err := t.remove(ctx, a.made); err != nil {
		return err
	}
	return t.remains(ctx, a.made)
}

// remains checks what is left of the recorder and the copy.
func (t *trial) remains(ctx context.Context, copied live.TrackID) error {
	values, err := t.conn.Facts(ctx, live.OfSong(live.FactRemains.With(fmt.Sprintf("%s,%s", t.recorder, copied))), live.FactOf(t.recorder, live.FactExists))
	if err != nil {
		return err
	}
	f := t.Findings
	left, known := live.As[struct{ Dead, Readable, Equal bool }](values[0])
	if !known {
		f.skip("the script could not look", "dead-object", "dead-pointer", "dead-equal")
		return nil
	}
	f.note("dead-object", left.Dead && values[1].Gone() && t.part != t.recorder, "")
	f.note("dead-pointer", !left.Readable, "")
	f.note("dead-equal", left.Equal, "")
	return nil
}
