package recovery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

func placeOf(clip *live.Clip) string {
	if clip.Slot != nil {
		return fmt.Sprint("slot ", *clip.Slot+1)
	}
	return fmt.Sprintf("beat %g", clip.StartBeats)
}

func clipWords(clip *live.Clip) string {
	if clip.Name == "" {
		return "the clip at " + placeOf(clip)
	}
	return "the clip " + live.Quote(clip.Name)
}

// TrackName is the name that the item's track had. It is empty for something of the Set itself.
func (i *Item) TrackName() string {
	if i.Kind == Comparison {
		return i.Comparison.Body.Sides[0].Name
	} else if track := cmp.Or(i.Change.Was.Track, i.Change.Now.Track); track != nil {
		return track.Name
	}
	return ""
}

// Name is what a person calls the item, beside the name of its track.
func (i *Item) Name() string {
	switch c := i.Change; {
	case i.Kind == Comparison:
		return i.Comparison.Body.Name
	case i.Kind == Clip:
		return cmp.Or(c.Was.Clip.Name, "clip at "+placeOf(c.Was.Clip))
	case c.Field == diff.Track:
		return i.TrackName()
	case c.Field == diff.Scene && c.Kind == diff.Removed:
		return cmp.Or(givenName(i.Source.Was, c.Index), fmt.Sprint("scene ", c.Index+1))
	case c.Field == diff.Device:
		return c.Device().Name
	case c.Device() != nil:
		return c.Device().Name + ": " + diff.Word(c).What
	default:
		return cmp.Or(diff.Word(c).What, string(c.Field))
	}
}

func (i *Item) String() string {
	switch {
	case i.Kind == Comparison:
		return "the comparison " + live.Quote(i.Name())
	case i.Change.Field == diff.Track:
		return "the track " + live.Quote(i.Name())
	case i.Kind == Clip:
		return clipWords(i.Change.Was.Clip) + " of " + live.Quote(i.TrackName())
	case i.TrackName() == "":
		return i.Name()
	}
	return i.Name() + " of " + live.Quote(i.TrackName())
}

// madeTrackName is the name of the track that is made for the item.
func (i *Item) madeTrackName() string {
	if i.Kind == Track {
		return i.TrackName()
	}
	return i.TrackName() + " (recovered)"
}

// stepWords says what bringing the item back does.
func (i *Item) stepWords() string {
	switch was := i.Change.Was; {
	case i.Way == AsValue:
		return fmt.Sprintf("Set %s from %s back to %s", i, i.Change.New.Text, i.Change.Old.Text)
	case i.Way == Rebuilt:
		return fmt.Sprintf("Make %s of %s again, with what was said, recorded and voted", live.Count(len(i.Sides), "candidate"), i)
	case i.Way == NewTrack:
		what := live.Count(len(i.Source.writable(was.Track)), "clip") + " and its mixer"
		if i.Source.soundOf(was.Track) != nil {
			what += ", and load " + live.Quote(instrumentOf(was.Track).Name)
		}
		return fmt.Sprintf("Make %s again, with %s", i, what)
	case i.Kind != Clip:
		return "Put back " + i.String() + ", with any other lost scene"
	case i.Way == InPlace:
		return fmt.Sprintf("Put %s back in its empty slot (%s)", i, contentWords(was.Clip))
	default:
		return fmt.Sprintf("Put %s on the muted track %s, at %s (%s)", i, live.Quote(i.madeTrackName()), placeOf(was.Clip), contentWords(was.Clip))
	}
}

func contentWords(clip *live.Clip) string {
	if clip.Audio != nil {
		return live.FileName(clip.Audio.Path)
	}
	return live.Count(clip.NoteCount, "note")
}

var reasonWords = map[Reason]string{
	NotWritable:    "no script can put this back",
	ChangedSince:   "it has been changed since, and that is left alone",
	TargetGone:     "its track is no longer there",
	TargetUnproved: "nothing in the Set is proved to be the same one",
	MayBeEdit:      "it may have been set since the Set was reopened, before Reprise had looked",
	NotComparable:  "it is now automated, mapped to a macro or gone, so that it cannot be compared",
	Automated:      "it is automated now",
	Frozen:         "its track is frozen",
	NotesUnread:    "its notes were never read",
	FileMissing:    "its audio file is not where it was",
	SetNotOpen:     "its Set is not open",
	NoSuchItem:     "nothing by that id is lost or differs now",
}

// Message says how the item comes back, or why not, and what is left to do by hand.
func (i *Item) Message() string {
	if i.Way != ByHand {
		return strings.Join(append([]string{i.stepWords() + "."}, i.caveats()...), " ")
	}
	return fmt.Sprintf("Not brought back: %s, as %s. %s", i, reasonWords[i.Reason], i.Advice())
}

// Advice says what to do by hand in place of Reprise.
func (i *Item) Advice() string {
	switch c := i.Change; {
	case i.Reason == SetNotOpen:
		return "Open it in Live, or write the work to files."
	case i.Reason == Frozen:
		return "Unfreeze the track, and ask again."
	case i.Kind == Comparison:
		return "Adopt its original track with replaces, and add the candidates again."
	default:
		return handWork(c)
	}
}

func handWork(c diff.Change) string {
	switch words := diff.Word(c); {
	case ofMaterial(c) && c.Was.Clip.Audio != nil:
		return "Drag in " + c.Was.Clip.Audio.Path + " at " + placeOf(c.Was.Clip) + "."
	case ofMaterial(c):
		return "It had " + contentWords(c.Was.Clip) + ", at " + placeOf(c.Was.Clip) + "."
	case c.Kind == diff.Added:
		return "It had been deleted; delete it again if you like."
	case c.Field == diff.Track && c.Was.Track.Content != nil && len(c.Was.Track.Content.Devices) > 0:
		return fmt.Sprintf("Make the %s track by hand, with %s.", c.Was.Track.Kind, deviceNames(c.Was.Track.Content.Devices))
	case c.Field == diff.Locator && c.Kind == diff.Removed:
		return fmt.Sprintf("Add %s again by hand, at beat %g.", live.Quote(c.Was.Locator.Name), c.Was.Locator.Beats)
	case c.Field == diff.Automation || c.Field == diff.Envelopes:
		return "Draw or record it again."
	case c.Field == diff.ClipSlot:
		return "By hand, " + clipWords(c.Was.Clip) + " goes to " + placeOf(c.Was.Clip) + "."
	case c.Kind == diff.Removed:
		return "Add it again by hand."
	case words.Old != "":
		return "By hand, it goes back to " + words.Old + "."
	default:
		return "Do it again by hand."
	}
}

func deviceNames(devices []live.Device) string {
	var names []string
	for _, device := range devices {
		names = append(names, live.Quote(device.Name))
	}
	return strings.Join(names, ", ")
}

// caveats names the parts of an item that do not come back with it.
func (i *Item) caveats() (caveats []string) {
	was := i.Change.Was
	switch {
	case i.Kind == Clip:
		return clipCaveats(was.Clip)
	case i.Kind == Comparison:
		return []string{"Candidates come back as their recipes made them, without knobs, faders or devices that were changed on them by hand. " +
			"To keep a list of those settings, write the work to files first."}
	case i.Way != NewTrack || was.Track.Content == nil:
		return nil
	}
	name, content := live.Quote(was.Track.Name), was.Track.Content
	devices := slices.DeleteFunc(slices.Clone(content.Devices), func(d live.Device) bool {
		return d.Type == live.Instrument && i.Source.soundOf(was.Track) != nil
	})
	if len(devices) > 0 {
		caveats = append(caveats, fmt.Sprintf("Load %s onto %s by hand; writing the work to files lists their settings.", deviceNames(devices), name))
	}
	if out := content.Output; out != nil && (out.Category == live.TrackRoute || out.Category == live.GroupRoute) {
		caveats = append(caveats, fmt.Sprintf("Route %s to %s by hand.", name, live.Quote(out.Name)))
	}
	if content.Mixer.Volume.Automated || content.Mixer.Pan.Automated || slices.ContainsFunc(content.Devices, func(d live.Device) bool { return len(d.Automated) > 0 }) {
		caveats = append(caveats, fmt.Sprintf("Draw or record the automation of %s again.", name))
	}
	for n := range was.Track.Clips {
		clip := &was.Track.Clips[n]
		if why := i.Source.unwritable(clip); why != "" {
			caveats = append(caveats, fmt.Sprintf("%s comes back without %s, as %s.", name, clipWords(clip), reasonWords[why]))
		} else {
			caveats = append(caveats, clipCaveats(clip)...)
		}
	}
	return caveats
}

func clipCaveats(clip *live.Clip) (caveats []string) {
	// Live gives every warped clip a marker at either end.
	const ownMarkers = 2
	if clip.HasEnvelopes {
		caveats = append(caveats, "Draw the envelopes of "+clipWords(clip)+" again.")
	}
	if clip.Audio != nil && len(clip.Audio.WarpMarkers) > ownMarkers {
		caveats = append(caveats, "Set the warp markers of "+clipWords(clip)+" again.")
	}
	return caveats
}

// unseenWork is said once of any loss, since no reading shows whether it applies.
const unseenWork = "Reprise cannot see automation lanes, per-note expression or what is inside a plug-in. Redo any unsaved work on those by hand."
