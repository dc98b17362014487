package diff

import "cmp"

var reasonWords = map[Reason]string{
	SharedTag:        "more than one track carries its tag",
	Untagged:         "it had no tag, so it cannot be recognised now that the Set has been opened again",
	TagNotSaved:      "no track carries its tag; the tag may not have been saved",
	MayBeEarlier:     "it has no tag of its own to tell whether it is new or an earlier track",
	OutlineOnly:      "one of the readings holds only an outline of this track",
	TooManyNotes:     "it has more notes than are read",
	InsidePlugin:     "Live shows only some of a plug-in's parameters, and none of its other state",
	InsideInstrument: "Live does not show all of an instrument's settings, such as a wavetable, its modulation or sample markers",
	LanesUnread:      "Live does not show the shape of an automation lane, and values that move by themselves are not compared",
	LanesHidden:      "Live hides a track's automation lanes until the track is back in the Arrangement",
	EnvelopesUnread:  "envelopes are read only on Session clips, from Live 12.2",
	ModulationUnread: "Live shows a clip's automation envelopes, but none for modulation or a MIDI controller",
	OtherUnits:       "a saved file and Live give them different names and units",
	TargetUnpaired:   "it leads to a track that cannot be recognised",
	TargetUnread:     "its channel is named after a track that was not read in full",
	FollowsSelection: "it differs, but Live shows the selected clip's, and the selection has changed",
	NotInAPI: "follow actions, fades, track delays, stop buttons, take lanes, the groove pool, MPE, mappings, " +
		"and most device settings that are no parameter are compared only between saved files",
}

// Words says what was not seen, and why.
func (u Unseen) Words() (what, why string) {
	what, why = u.Field.words(), cmp.Or(reasonWords[u.Reason], string(u.Reason))
	if u.Err != nil {
		why = u.Err.Error()
	}
	switch {
	case u.Field == Track:
		what = "track"
	case u.Field == Content:
		what = "clips, devices, mixer and routing"
	case u.Reason == NotInAPI:
		what = "other settings"
	case u.Reason == InsidePlugin || u.Reason == InsideInstrument:
		what = "inside of " + u.Place.Device.Name
	case u.Field == Notes && u.Reason == NotFetched:
		what = "which notes differ in " + ClipLabel(u.Place.Clip)
	case u.Place.Clip != nil:
		what += " of " + ClipLabel(u.Place.Clip)
	case u.Name != "" && u.Place.Device != nil:
		what += " of " + u.Name + " in " + u.Place.Device.Name
	case u.Name != "":
		what += " of " + u.Name
	case u.Place.Device != nil:
		what += " of " + u.Place.Device.Name
	}
	return what, why
}
