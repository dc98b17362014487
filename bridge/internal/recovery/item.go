// Package recovery gives work back: what a Set lost when it closed, or what it had at an earlier time.
//
// A [Source] sets an earlier reading against the open Set and finds its [Item]s. Those become guarded writes, or files.
// No write replaces a clip, a note or a track, and a value is set only while it is as the Set was reopened with.
// What is left to do is worked out from the Set each time, so a recovery that was cut short is simply asked for again.
//
// Only what a reading holds can come back. Automation, clip envelopes, per-note expression and a plug-in's state cannot.
package recovery

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"time"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/link"
)

// Kind is what an item is.
type Kind string

// The kinds of item.
const (
	Clip       Kind = "clip"
	Track      Kind = "track"
	Value      Kind = "value"
	Comparison Kind = "comparison"
	Other      Kind = "other"
)

// Way is how an item comes back.
type Way string

// The ways.
const (
	InPlace  Way = "in_place"
	Beside   Way = "beside"
	NewTrack Way = "new_track"
	AsValue  Way = "value"
	Rebuilt  Way = "rebuilt"
	ByHand   Way = "by_hand"
)

// Reason is why Reprise cannot bring an item back.
type Reason string

// The reasons. The last two are only ever those of a [Refusal].
const (
	NotWritable    Reason = "not_writable"
	ChangedSince   Reason = "changed_since"
	TargetGone     Reason = "target_gone"
	TargetUnproved Reason = "target_unproved"
	MayBeEdit      Reason = "may_be_edit"
	NotComparable  Reason = "not_comparable"
	Automated      Reason = "automated"
	Frozen         Reason = "frozen"
	NotesUnread    Reason = "notes_unread"
	FileMissing    Reason = "file_missing"
	NoRecipe       Reason = "no_recipe"
	SetNotOpen     Reason = "set_not_open"
	NoSuchItem     Reason = "no_such_item"
	NextTime       Reason = "next_time"
)

// Item is one thing that an earlier reading has and the Set lacks.
type Item struct {
	ID     string
	Kind   Kind
	Way    Way
	Reason Reason
	Source *Source
	// Change runs from the earlier reading to the Set, so its Old is what was lost. A comparison has none.
	Change diff.Change
	// Target is the track of the open Set that is proved to be the item's, or nil.
	Target *live.Track
	// Comparison is set for that kind, with the sides that it has lost.
	Comparison *comparison.Handle
	Sides      []comparison.Side

	// reopened runs from the earlier reading to the first sight after reopening.
	reopened diff.Change
	// tag is that of the track that takes it, if one has to be made.
	tag live.Tag
	// put sets a value, and holds are the guards for that.
	put   live.Step
	holds []live.Check
}

func (i *Item) byHand(why Reason) { i.Way, i.Reason = ByHand, why }

// Source is an earlier reading of a Set, set against that Set now.
type Source struct {
	// Was has the work. Reopened is the first reading without it, and Now the open Set, or nil if this one is not open.
	// For a return to an earlier time, Reopened is Now.
	Was, Reopened, Now *live.Set
	// File is the Set's file as the closing left it. Before is the last sight before that was written, and Saved
	// the first one after. Each may be nil.
	File, Before, Saved *live.Set
	// Saves holds the sights of the saves made since the closing. It is read only if a value could be put back, and may be nil.
	Saves iter.Seq[*live.Set]
	// Late is true if there may have been edits or saves between the closing and Reopened.
	Late     bool
	Contents diff.Contents
	// Ending is how the Set closed, and is empty for a return to an earlier time. Path is where it is now.
	Ending link.Ending
	Path   string
	SeenAt time.Time
	// Comparisons are all that are on record. Begun holds the items that a recovery has started on, and Made those that one may have completed.
	Comparisons []*comparison.Handle
	Begun, Made map[string]bool
	// FileExists looks for the file of an audio clip.
	FileExists func(path string) bool

	// pairing, rows and changes are from Was to Now.
	pairing diff.Pairing
	rows    []int
	changes map[string]diff.Change
	// sinceReopening is from Reopened to Now, and is worked out when first needed.
	sinceReopening func() difference
	// toSaves is from Was to each of Saves, likewise.
	toSaves func() []difference
}

// Crashed reports whether the work went in a crash, and so was not given up on purpose.
func (s *Source) Crashed() bool { return s.Ending == link.Crashed }

func (s *Source) returning() bool { return s.Ending == "" }

func fingerprint(length int, parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return hex.EncodeToString(sum[:])[:length]
}

// stemLength is how much of an item's id names the thing. The id of a value that is to be returned to goes on
// to name what it would replace, so that it stops working once the producer changes that.
const stemLength = len("item_") + 12

func (s *Source) id(thing string) string {
	return "item_" + fingerprint(12, s.Was.Epoch, s.returning(), thing)
}

// tag is that of the track that takes what is recovered of an earlier one. It is the same each time, so that track is found again.
func (s *Source) tag(was *live.Track) live.Tag {
	clips, _ := was.Value(live.FactClips)
	return live.Tag("recovered" + fingerprint(17, s.Was.Epoch, was.ID, clips))
}

// madeTagLength is that of a [Source.tag]. A further track for the same earlier one has a number after it.
const madeTagLength = len("recovered") + 17

// thingOf names what a change is about by its earlier side, so that it has one name against any later reading.
// All that alters what a clip plays is one thing: the clip.
func thingOf(c diff.Change) string {
	var track live.TrackID
	if c.Was.Track != nil {
		track = c.Was.Track.ID
	}
	switch {
	case ofMaterial(c):
		return fmt.Sprint(track, placeOf(c.Was.Clip), c.Was.Clip.Digest, c.Was.Clip.NotesDigest)
	case c.Kind == diff.Added:
		return fmt.Sprintf("%s %s %s %q %d %q %q", track, c.Kind, c.Field, c.Name, c.Index, c.New.Text, lastingLabelOf(c.Now))
	case c.Field == diff.Track:
		clips, _ := c.Was.Track.Value(live.FactClips)
		return fmt.Sprint(track, c.Field, clips)
	}
	return fmt.Sprintf("%s %s %s %q %d %q", track, c.Field, labelOf(c.Was), c.Name, c.Index, c.Old.Text)
}

func ofMaterial(c diff.Change) bool {
	switch c.Field {
	case diff.ClipName, diff.ClipSlot, diff.Setting, diff.Envelopes, diff.Stored:
		return false
	}
	return c.Was.Clip != nil
}

// lastingLabelOf is labelOf without ids, as those of a later reading do not outlast a reopening.
func lastingLabelOf(p diff.Place) string {
	switch {
	case p.Clip != nil:
		return placeOf(p.Clip) + live.Quote(p.Clip.Name)
	case p.Device != nil:
		return p.Device.Name
	case p.Track != nil:
		return fmt.Sprint(p.Track.Kind, live.Quote(p.Track.Name), p.Track.Index)
	}
	return labelOf(p)
}

// labelOf tells a place from the others on its track.
func labelOf(p diff.Place) string {
	switch {
	case p.Clip != nil:
		return placeOf(p.Clip)
	case p.Chain != nil:
		return string(p.Device.ID) + live.Quote(p.Chain.Name)
	case p.Device != nil:
		return string(p.Device.ID)
	case p.Scene != nil:
		return "scene " + live.Quote(p.Scene.Name)
	case p.Locator != nil:
		return fmt.Sprint("locator ", p.Locator.Beats)
	case p.Track != nil:
		return string(p.Track.ID)
	}
	return ""
}
