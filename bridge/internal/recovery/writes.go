package recovery

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// What a step costs Live, counted in notes. One write holds [live.NotesPerWrite] of them.
const (
	valueCost = 8
	clipCost  = 24
	sceneCost = 32
)

var notRecording = live.OfSong(live.FactRecording).Is(false).Ineligible(recording)

const recording = "Live is recording, and adding to the Set could disturb the take; wait until it ends"

// progress is a write's note in the journal: the items that it begins and those that it completes.
type progress struct {
	Begins []string `json:"begins,omitempty"`
	Ends   []string `json:"ends,omitempty"`
}

// batch is the writes of a recovery in the making. A name that begins with $ stands for what an earlier step makes.
type batch struct {
	set    *live.Set
	steps  []string
	writes []guard.Write
	// room is what the last write can still take.
	room int
	// rows is each source's scenes once the lost ones are back, and scenes how many the Set then has.
	rows   map[*Source][]int
	scenes int
	// tracks names the tracks that are made, by tag.
	tracks map[live.Tag]string
	clips  int
	sounds []sound
}

// writesFor returns the writes that bring items back, none of which may be a comparison. What adds no track comes first, so that a full Set still gets it.
func writesFor(set *live.Set, items []*Item) (*batch, error) {
	b := &batch{set: set, rows: map[*Source][]int{}, scenes: set.Song.Scenes, tracks: map[live.Tag]string{}}
	order := []Way{AsValue, InPlace, Beside, NewTrack}
	items = slices.SortedStableFunc(slices.Values(items), func(x, y *Item) int { return slices.Index(order, x.Way) - slices.Index(order, y.Way) })
	for _, item := range items {
		var err error
		switch was := item.Change.Was; {
		case item.Way == AsValue:
			write := b.next(valueCost)
			write.Guards = append(write.Guards, item.holds...)
			write.Do(set, item.put)
		case item.Kind == Track:
			err = b.track(item)
		case item.Kind != Clip:
			b.rowsOf(item.Source)
		case item.Way == InPlace:
			err = b.clip(item, was.Clip, item.Target, string(item.Target.ID))
		default:
			err = b.clip(item, was.Clip, item.Source.made(item), b.trackFor(item))
		}
		if err != nil {
			return nil, fmt.Errorf("recover %s: %w", item, err)
		}
		b.steps = append(b.steps, item.stepWords())
		if last := len(b.sounds) - 1; last >= 0 && b.sounds[last].item == item {
			b.sounds[last].step = len(b.steps) - 1
			continue
		}
		write := b.next(0)
		write.Performs = append(write.Performs, len(b.steps)-1)
		noteOf(write).Ends = append(noteOf(write).Ends, item.ID)
	}
	return b, nil
}

func noteOf(write *guard.Write) *progress { return write.Note.(*progress) }

// next returns the write that has room for a step.
func (b *batch) next(cost int) *guard.Write {
	if len(b.writes) == 0 || cost > b.room {
		b.writes, b.room = append(b.writes, guard.Write{Note: &progress{}}), live.NotesPerWrite
	}
	b.room -= cost
	return &b.writes[len(b.writes)-1]
}

// adding is next for a step that makes something.
func (b *batch) adding(cost int) *guard.Write {
	write := b.next(cost)
	if !write.Creates {
		write.Creates, write.Guards = true, append(write.Guards, notRecording)
	}
	return write
}

// rowsOf puts a source's lost scenes back, once, and returns the place of each of its scenes.
func (b *batch) rowsOf(s *Source) []int {
	if b.rows[s] != nil {
		return b.rows[s]
	}
	steps, rows := s.withLostScenes()
	for _, step := range steps {
		write := b.adding(sceneCost)
		b.holdScenes(write)
		write.Do(b.set, step)
		b.scenes++
	}
	b.rows[s] = rows
	return rows
}

// holdScenes guards the slots that a write counts on. Guards are checked before any step, so the first one stands.
func (b *batch) holdScenes(write *guard.Write) {
	count := live.OfSong(live.FactSceneCount)
	if !slices.ContainsFunc(write.Guards, func(c live.Check) bool { return c.Fact == count }) {
		write.Guards = append(write.Guards, count.Is(b.scenes).Else("a scene has been added or deleted since this was planned"))
	}
}

// clip makes a clip on a track, or gives a half-filled one the rest of its notes. has is that track if it exists already.
func (b *batch) clip(item *Item, clip *live.Clip, has *live.Track, track string) error {
	s := item.Source
	notes, err := s.notes(clip)
	if err != nil {
		return err
	}
	var name string
	if there := s.inPlaceOf(clip, has); there == nil {
		var slot *int
		if clip.Slot != nil {
			if slot = new(s.row(*clip.Slot)); *slot < 0 || b.rows[s] != nil {
				slot = &b.rowsOf(s)[*clip.Slot]
			}
		}
		b.clips++
		name = fmt.Sprint("$clip", b.clips)
		// A clip that fits in one write is made whole or not at all.
		write := b.adding(min(clipCost+len(notes), live.NotesPerWrite))
		first := min(len(notes), live.NotesPerWrite-clipCost)
		if slot != nil {
			b.holdScenes(write)
		}
		write.Steps = append(write.Steps, live.MakeClip(track, clip, slot, name))
		write.Effects = append(write.Effects, live.Effect{Check: live.FactOf(name, live.FactExists).Is(true).Else(clipWords(clip) + " has been deleted")})
		if first > 0 {
			write.Steps = append(write.Steps, live.AddNotes(name, notes[:first]))
		}
		if notes = notes[first:]; len(notes) > 0 {
			noteOf(write).Begins = append(noteOf(write).Begins, item.ID)
		}
		readClips(write, track, item)
	} else if s.halfFilled(item, clip, there) {
		name, notes = string(there.ID), notes[there.NoteCount:]
		b.room = 0
		write := b.next(1)
		write.Guards, b.room = append(write.Guards, live.FactOf(name, live.FactNotes).Is(there.NotesDigest).
			Else(clipWords(clip)+" has been edited since this was planned")), live.NotesPerWrite
	} else {
		return nil
	}
	for some := range slices.Chunk(notes, live.NotesPerWrite) {
		write := b.adding(len(some))
		write.Steps = append(write.Steps, live.AddNotes(name, some))
		readClips(write, track, item)
	}
	return nil
}

// readClips reads back what a track's clips have become, so that they are known to be Reprise's doing. That is left out where it would hold Live up.
func readClips(write *guard.Write, track string, item *Item) {
	cost := 0
	for _, each := range []*live.Track{item.Change.Was.Track, item.Target} {
		for i := 0; each != nil && i < len(each.Clips) && cost <= live.NotesPerWrite; i++ {
			cost += valueCost + each.Clips[i].NoteCount
		}
	}
	if fact := live.FactOf(track, live.FactClips); cost <= live.NotesPerWrite && !slices.Contains(write.Read, fact) {
		write.Read = append(write.Read, fact)
	}
}

// trackFor returns the track that takes what is recovered of an item's earlier one, and makes it if there is none.
func (b *batch) trackFor(item *Item) string {
	s, was := item.Source, item.Change.Was.Track
	tag := item.tag
	if made := s.made(item); made != nil {
		return string(made.ID)
	} else if b.tracks[tag] != "" {
		return b.tracks[tag]
	}
	name := fmt.Sprint("$track", len(b.tracks)+1)
	b.tracks[tag] = name
	create := live.CreateMIDITrack(name, tag)
	if was.Kind == live.AudioTrack {
		create = live.CreateAudioTrack(name, tag)
	}
	if beside := b.set.Track(s.pairing.Pairs[was.ID].Now); beside != nil {
		create = create.After(beside.ID)
	}
	write := b.adding(live.NotesPerWrite)
	write.Guards = append(write.Guards, live.OfSong(live.FactTagged.With(tag)).Is([]string{}).Else(live.Quote(item.madeTrackName())+" has been made already"))
	write.Leases = []live.Lease{live.Refocus(guard.NewLease(), name)}
	write.Do(b.set, create)
	set := func(fact live.Property, value any) {
		write.Steps = append(write.Steps, live.Put(live.FactOf(name, fact), value))
	}
	set(live.FactMute, item.Kind != Track || was.Mute)
	set(live.FactArm, false)
	set(live.FactName, item.madeTrackName())
	if was.Content == nil {
		return name
	}
	set(live.FactVolume, was.Content.Mixer.Volume.Value)
	set(live.FactPan, was.Content.Mixer.Pan.Value)
	for _, target := range s.Was.Returns() {
		if send, now := s.Was.Send(was, target.ID), s.proved(target); send != nil && now != nil && send.Value > 0 {
			set(live.FactSend.With(now.ID), send.Value)
		}
	}
	return name
}

func (b *batch) track(item *Item) error {
	s, was := item.Source, item.Change.Was.Track
	made, name := s.made(item), b.trackFor(item)
	// The Arrangement goes first, as some of its clips are made by way of an empty slot.
	inSession := func(clip *live.Clip) int { return map[bool]int{true: 1}[clip.Slot != nil] }
	for _, clip := range slices.SortedStableFunc(slices.Values(s.writable(was)), func(x, y *live.Clip) int { return cmp.Compare(inSession(x), inSession(y)) }) {
		if err := b.clip(item, clip, made, name); err != nil {
			return err
		}
	}
	if s.soundLacking(was, made) {
		b.sounds = append(b.sounds, sound{item: item, track: name})
	}
	return nil
}

// bound returns a write with the ids of what earlier ones have made in place of their names.
func bound(write guard.Write, ids map[string]live.TrackID) guard.Write {
	id := func(name *string) { *name = cmp.Or(string(ids[*name]), *name) }
	write.Steps, write.Read = slices.Clone(write.Steps), slices.Clone(write.Read)
	for i := range write.Steps {
		id(&write.Steps[i].Of)
	}
	for i := range write.Read {
		id(&write.Read[i].Of)
	}
	return write
}
