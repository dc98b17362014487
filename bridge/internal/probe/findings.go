package probe

import (
	"fmt"
)

// assumptions lists the checks in the order of a report. Its quirk models a check's other reading.
var assumptions = []struct{ check, assumed, quirk string }{
	{"version", "Live is version 12.0.5 or later", "live-11"},
	{"edition", "The edition does not limit tracks", ""},
	{"timer", "The Timer calls back", "timer-dead"},
	{"later-tick", "The transport shows a change by the next Timer call", "slow-ticks"},
	{"select", "Selecting a track works the first time", "selection-set-fails"},
	{"reselect", "Live selects a new track again on the next tick", ""},
	{"arm-on-select", "Selecting a track does not arm it", "arm-follows-selection"},
	{"implicit-arm", "A selected MIDI track is not implicitly armed", "implicit-arm"},
	{"new-track-arm", "A new MIDI track is not armed", "new-tracks-armed"},
	{"template-devices", "A new track has no devices", "track-template"},
	{"template-routing", "Monitoring that is set as a track is made stays set", "track-template"},
	{"routing-lists", "A new track offers Resampling within a second", "slow-routing"},
	{"labels", "Routing names and displayed values are in English", "translated"},
	{"load-shows", "A loaded instrument is there in the same tick", "late-load"},
	{"load-time", "Loading an instrument holds Live up for under 2 s", "slow-load"},
	{"load-arms", "The first device on a MIDI track arms it", ""},
	{"copy-place", "A copy lands right after its source", ""},
	{"copy-name-mute", "A copy inherits name and mute", ""},
	{"copy-data", "A copy inherits set_data values, and so tags", "copy-drops-data"},
	{"copy-arm-solo", "A copy inherits arm and solo", "copy-drops-arm-solo"},
	{"copy-source-arm", "Copying an armed track leaves it armed", "duplicate-disarms-source"},
	{"copy-note-ids", "The notes of a copy keep their ids", "copy-renumbers-notes"},
	{"copy-input", "A copy of an audio track inherits its input", "copy-stops-monitoring"},
	{"hash-name", "A # that begins a track's name reads as its number", "hash-name-as-typed"},
	{"clip-session", "A clip that is written into a slot reads as the one that it was made from", ""},
	{"clip-arrangement", "So does one that is written into the Arrangement", ""},
	{"effect-place", "An effect that is loaded with the last device selected goes to the end", ""},
	{"dead-object", "A deleted track equals None, and its id stays dead", ""},
	{"dead-pointer", "A deleted track's _live_ptr cannot be read", "dead-pointer-readable"},
	{"dead-equal", "Two deleted tracks are equal", "dead-objects-differ"},
	{"pointer-reuse", "The next new track gets a deleted one's _live_ptr", "unique-pointers"},
	{"stop-keeps-clips", "A clip stays launched when the transport stops", "stop-ends-clips"},
	{"count-in", "A take that is fired with the transport stopped starts at once", "count-in"},
	{"audio-device", "The transport moves and a take gets audio", "no-audio-device"},
	{"take-path", "A take has its file_path while it records", "path-empty-while-recording"},
	{"take-length", "A take's length is open-ended while it records", "length-grows-while-recording"},
	{"take-disarm", "The recording track can be disarmed", "disarm-refused"},
	{"take-window", "A take's file holds the clip and no more", "pre-roll"},
	{"take-rate", "Takes are at 44,100 Hz", ""},
	{"take-lock", "A finished take can be opened", "locked-takes"},
	{"take-header", "A take's header is finished when the take ends", "late-header"},
	{"take-container", "Takes are WAV files", ""},
	{"take-samples", "Takes have 24-bit integer samples", ""},
	{"channel-list", "An input's channels can be listed 0.6 s after it is chosen", "channel-list-always-crashes"},
	{"channel-labels", "The channel after a track's devices is called Post FX", "translated-channels"},
	{"post-fx-muted", "A muted track sounds at Post FX, so levels can be matched in one pass", "muted-post-fx-silent"},
	{"post-fx-solo", "A solo elsewhere does not silence Post FX", "solo-silences-post-fx"},
}

// The results of a Finding.
const (
	asAssumedResult   = "as_assumed"
	differsResult     = "differs"
	notObservedResult = "not_observed"
)

// Finding sets one thing that the simulator assumes against Live. Its JSON is part of the stored format.
type Finding struct {
	Check   string `json:"check"`
	Assumed string `json:"assumed"`
	Result  string `json:"result"`
	Seen    string `json:"seen,omitempty"`
	Quirk   string `json:"quirk,omitempty"`
}

// findings holds the checks that were made, by name.
type findings map[string]Finding

// note records whether Live did as assumed, and what was seen. That must hold none of the user's text.
func (f findings) note(check string, asAssumed bool, seen string, args ...any) {
	f.noteAs(check, asAssumed, "", seen, args...)
}

// noteAs is note for a check whose quirk depends on what was seen.
func (f findings) noteAs(check string, asAssumed bool, quirk, seen string, args ...any) {
	found := Finding{Result: asAssumedResult, Seen: fmt.Sprintf(seen, args...)}
	if !asAssumed {
		found.Result, found.Quirk = differsResult, quirk
	}
	f[check] = found
}

// skip records why a check cannot be made.
func (f findings) skip(why string, checks ...string) {
	for _, check := range checks {
		f[check] = Finding{Result: notObservedResult, Seen: why}
	}
}

func (f findings) differs(check string) bool { return f[check].Result == differsResult }

func (f findings) list() []Finding {
	var all []Finding
	for _, each := range assumptions {
		found, made := f[each.check]
		if !made {
			found = Finding{Result: notObservedResult, Seen: "not reached"}
		}
		found.Check, found.Assumed = each.check, each.assumed
		if found.Result == differsResult && found.Quirk == "" {
			found.Quirk = each.quirk
		}
		all = append(all, found)
	}
	return all
}
