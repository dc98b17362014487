package diff

import (
	"iter"
	"slices"

	"github.com/reprise-live/reprise/live"
)

// Reason is the code of why something could not be compared.
type Reason string

// Why a track is in [Pairing.Doubts].
const (
	// SharedTag is for a track whose tag more than one track carries.
	SharedTag Reason = "shared_tag"
	// Untagged is for an earlier track that had nothing to be recognised by after a reopening.
	Untagged Reason = "untagged"
	// TagNotSaved is for an earlier track whose tag no track carries, where an untagged one may be it.
	TagNotSaved Reason = "tag_not_saved"
	// MayBeEarlier is for a later track that may be new or one of the earlier ones.
	MayBeEarlier Reason = "may_be_earlier"
)

// Why something on a track, or of the song, is unseen.
const (
	OutlineOnly      Reason = "outline_only"
	NotFetched       Reason = "not_fetched"
	TooManyNotes     Reason = "too_many_notes"
	InsidePlugin     Reason = "inside_plugin"
	InsideInstrument Reason = "inside_instrument"
	LanesUnread      Reason = "lanes_unread"
	LanesHidden      Reason = "lanes_hidden"
	EnvelopesUnread  Reason = "envelopes_unread"
	ModulationUnread Reason = "modulation_unread"
	OtherUnits       Reason = "other_units"
	TargetUnpaired   Reason = "target_unpaired"
	TargetUnread     Reason = "target_unread"
	FollowsSelection Reason = "follows_selection"
	NotInAPI         Reason = "not_in_api"
)

// Unseen is something that could not be compared, so it may or may not differ.
type Unseen struct {
	Field  Field
	Reason Reason
	Place  Place
	// Name says which parameter has the automation, if the entry is about one.
	Name string
	// Err is set for [NotFetched].
	Err error
}

// NeverShown stands for what Live shows to no script, on any track. No [Result] repeats it.
var NeverShown = Unseen{Field: Stored, Reason: NotInAPI}

// Unchecked lists all that a reading of a track cannot show, so that a plan to delete or replace something can
// name what it has not proved unedited. Filter by [Unseen.Place] for a part of the track. A file hides nothing.
func Unchecked(contents Contents, track *live.Track) []Unseen {
	switch {
	case track.Content == nil:
		return []Unseen{{Field: Content, Reason: OutlineOnly, Place: Place{Track: track}}}
	case track.File != nil:
		return nil
	}
	list := hidden(track)
	if track.LanesHidden() {
		list = append(list, Unseen{Field: Automation, Reason: LanesHidden, Place: Place{Track: track}})
	}
	for place := range devicePlaces(track) {
		device := place.Device
		if device.Type == live.Instrument && !device.Opaque() && len(device.Chains) == 0 {
			list = append(list, Unseen{Field: Stored, Reason: InsideInstrument, Place: place})
		}
		parameters, err := contents.Parameters(device)
		if err != nil {
			list = append(list, Unseen{Field: Parameters, Reason: NotFetched, Place: place, Err: err})
		}
		// An older reading says only here which parameters are automated.
		for _, parameter := range parameters {
			if parameter.Automated && !slices.Contains(device.Automated, parameter.Name) {
				list = append(list, Unseen{Field: Automation, Reason: LanesUnread, Place: place, Name: parameter.Name})
			}
		}
	}
	return list
}

// hidden lists what a track is seen to have and Live does not show.
func hidden(track *live.Track) (list []Unseen) {
	lane := func(place Place, name string, automated bool) {
		if automated {
			list = append(list, Unseen{Field: Automation, Reason: LanesUnread, Place: place, Name: name})
		}
	}
	levels := func(place Place, volume, pan *live.Level, sends []live.Level) {
		lane(place, levelName(Change{Field: Volume}, place.Chain), volume != nil && volume.Automated)
		lane(place, levelName(Change{Field: Pan}, place.Chain), pan != nil && pan.Automated)
		for i, send := range sends {
			lane(place, levelName(Change{Field: Send, Index: i}, place.Chain), send.Automated)
		}
	}
	for place := range devicePlaces(track) {
		device := place.Device
		if device.Opaque() {
			list = append(list, Unseen{Field: PluginState, Reason: InsidePlugin, Place: place})
		}
		for _, name := range device.Automated {
			lane(place, name, true)
		}
		for i := range device.Chains {
			place.Chain = &device.Chains[i]
			levels(place, place.Chain.Volume, place.Chain.Pan, place.Chain.Sends)
		}
	}
	for i := range track.Clips {
		clip := &track.Clips[i]
		place := Place{Track: track, Clip: clip}
		if clip.NotesUnread {
			list = append(list, Unseen{Field: Notes, Reason: TooManyNotes, Place: place})
		}
		if clip.HasEnvelopes && clip.EnvelopesDigest == "" {
			list = append(list, Unseen{Field: Envelopes, Reason: EnvelopesUnread, Place: place})
		} else if clip.HasEnvelopes {
			list = append(list, Unseen{Field: Envelopes, Reason: ModulationUnread, Place: place})
		}
	}
	mixer := &track.Content.Mixer
	lane(Place{Track: track}, string(Mute), track.MuteAutomated())
	levels(Place{Track: track}, &mixer.Volume, &mixer.Pan, mixer.Sends)
	return list
}

// devicePlaces yields the place of every device on a track, those inside racks too.
func devicePlaces(track *live.Track) iter.Seq[Place] {
	return func(yield func(Place) bool) {
		devices := track.Content.Devices
		for i := range devices {
			for device := range (&live.Content{Devices: devices[i : i+1]}).AllDevices() {
				if !yield(Place{Track: track, Device: device, Outermost: &devices[i]}) {
					return
				}
			}
		}
	}
}
