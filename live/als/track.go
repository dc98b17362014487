package als

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/live"
)

var trackKinds = map[string]live.TrackKind{
	"MidiTrack": live.MIDITrack, "AudioTrack": live.AudioTrack, "GroupTrack": live.GroupTrack, "ReturnTrack": live.ReturnTrack,
}

// kindOf takes a kind of track from a newer Live for the one that promises least.
func kindOf(e element) live.TrackKind { return cmp.Or(trackKinds[e.tag()], live.AudioTrack) }

func (r *reader) track(e element, kind live.TrackKind) {
	if !r.admit() {
		return
	}
	chain := e.take("DeviceChain")
	mixer, sequencer := chain.take("Mixer"), chain.take("MainSequencer")
	track := live.Track{
		Kind: kind, Name: e.find("Name", "EffectiveName").value().String(),
		Tag: live.Tag(viewData(e).Tag), Frozen: e.take("Freeze").value().isTrue(),
		File: &live.SavedTrack{
			ID: e.attribute("Id").whole(-1), Target: target(mixer.child("Volume")),
			GivenName: e.take("Name", "UserName").value().String(), Writer: r.writer,
		},
		Content: &live.Content{Settings: colour(e)},
	}
	track.Name = cmp.Or(track.Name, track.File.GivenName)
	r.identify(&track)
	at := len(r.Set.Tracks)
	if group := e.take("TrackGroupId").value().whole(-1); group >= 0 {
		r.refer(group, func(id live.TrackID) { r.Set.Tracks[at].GroupID = id })
	}
	if track.Kind == live.GroupTrack {
		track.Folded = new(e.child("TrackUnfolded").value().isFalse())
	}
	if monitoring := sequencer.take("MonitoringEnum"); monitoring.exists() && track.HoldsClips() {
		track.Monitoring = new(live.Monitoring(monitoring.value().whole(int(live.MonitorAuto))))
	}

	// Envelopes come first, so that what they move is noted as it is passed.
	content, rest := track.Content, r.remainder()
	r.envelopeTargets = envelopeTargets{lanes: map[int]bool{}, moved: map[int]moved{}}
	content.Automation = r.automation(e.take("AutomationEnvelopes").child("Envelopes"))
	track.Clips = r.clips(sequencer)
	r.mixer(&track, mixer)
	r.nameSequencerTargets(sequencer)
	content.Devices = r.devices(chain.take("DeviceChain", "Devices"))
	r.routing(&track, chain, rest)
	e.take("Slots")
	rest.add(e.take("TrackDelay"), r.below(&r.top, "TrackDelay"))
	content.Stored = rest.add(e, &r.top).add(chain, &r.top).add(mixer, r.below(&r.top, "Mixer")).add(sequencer, &r.top).stored
	r.labelEnvelopes(content.Automation)
	for _, clip := range track.Clips {
		r.labelEnvelopes(clip.Envelopes)
	}
	r.Set.Tracks = append(r.Set.Tracks, track)
}

// identify gives a track an id that is the same in two files just if its number, its volume's target and its kind are.
func (r *reader) identify(track *live.Track) {
	if track.Kind == live.MainTrack {
		track.ID = "saved_main"
		return
	}
	track.ID = live.TrackID(fmt.Sprintf("saved_%s_%d_%d", track.Kind, track.File.ID, track.File.Target))
	if _, used := r.numbered[track.File.ID]; used {
		// Live repeats no number, but other programs write Sets too.
		track.ID += live.TrackID(fmt.Sprint("_", len(r.Set.Tracks)))
	} else {
		r.numbered[track.File.ID] = track.ID
	}
}

// routing reads the two routes that Live would show. The file has both audio and MIDI ones for every track.
func (r *reader) routing(track *live.Track, chain element, rest *remainder) {
	input, output := chain.take("AudioInputRouting"), chain.take("AudioOutputRouting")
	if midiIn, midiOut := chain.take("MidiInputRouting"), chain.take("MidiOutputRouting"); track.Kind == live.MIDITrack {
		input = midiIn
		if !slices.ContainsFunc(track.Content.Devices, func(d live.Device) bool { return d.Type != live.MIDIEffect }) {
			output = midiOut
		}
	}
	if track.HoldsClips() {
		track.Content.Input = r.route(input)
		rest.add(input, r.below(&r.top, "Input"))
	}
	track.Content.Output = r.route(output)
	rest.add(output, r.below(&r.top, "Output"))
}
