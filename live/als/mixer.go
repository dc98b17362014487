package als

import (
	"fmt"
	"math"
	"strings"

	"github.com/reprise-live/reprise/live"
)

const (
	// silentGain is what the file holds for a fader that is all the way down, which is -70 dB.
	silentGain = 0.000317
	// macroChannel stands in a mapping for the macros of the rack.
	macroChannel = 16
	splitStereo  = 1
)

func (r *reader) mixer(track *live.Track, e element) {
	mixer, settings := &track.Content.Mixer, track.Content.Settings
	mixer.Volume = gain(r.level(e.child("Volume"), "", "volume", 1), 0)
	mixer.Pan = pan(r.level(e.child("Pan"), "", "pan", 0))
	mixer.Sends = r.sends(e.child("Sends"), "", "")
	activator, solo := r.level(e.child("Speaker"), "", "mute", 1), e.take("SoloSink").value().isTrue()
	if track.Kind != live.MainTrack {
		track.Mute, track.Solo, track.MuteAutomation = activator.Value == 0, solo, new(live.NoAutomation)
		if activator.Automated {
			*track.MuteAutomation = live.AutomationPlaying
		}
	}
	setting(settings, live.PanMode, e.take("PanMode"))
	control := func(name live.Setting, tag string, applies bool) {
		if level := r.level(e.child(tag), "", live.ElementWords(tag), 0); applies && e.child(tag).exists() && !level.Automated {
			settings[name] = level.Value
		}
	}
	control(live.LeftPan, "SplitStereoPanL", settings[live.PanMode] == splitStereo)
	control(live.RightPan, "SplitStereoPanR", settings[live.PanMode] == splitStereo)
	control(live.CrossfaderSide, "CrossFadeState", track.Kind != live.MainTrack)
	control(live.Crossfader, "CrossFade", track.Kind == live.MainTrack)
	r.name(e.child("Tempo"), "", "tempo")
	r.name(e.child("TimeSignature"), "", "metre")
	r.name(e.child("GlobalGrooveAmount"), "", "groove amount")
}

// sends reads those of a track or a rack's chain. One that is disabled sends nothing.
func (r *reader) sends(list element, rack live.DeviceID, of string) (sends []live.Level) {
	list.take()
	for holder := range list.children() {
		const sendSize = 100
		if r.spend(sendSize); r.overspent() {
			break
		}
		send := r.level(holder.child("Send"), rack, fmt.Sprintf("send %c%s", 'A'+len(sends), of), 0)
		if holder.child("EnabledByUser").or(holder.child("Active")).value().isFalse() {
			send.Value = 0
		}
		sends = append(sends, gain(send, live.SendOffset))
	}
	return sends
}

// level takes a parameter's value, in the file's own unit.
func (r *reader) level(e element, device live.DeviceID, name string, fallback float64) live.Level {
	r.name(e, device, name)
	return live.Level{
		Value: e.take("Manual").value().single(fallback), Automated: r.automated(e),
		Enabled: e.find("KeyMidi", "Channel").value().whole(0) != macroChannel,
	}
}

// gain turns a linear gain into the position and the text that Live shows for it.
func gain(level live.Level, headroom live.Decibels) live.Level {
	level.Display = decibelText(level.Value)
	if level.Value <= silentGain {
		level.Value = 0
	} else {
		level.Value = live.FaderAt(live.Decibels(20*math.Log10(level.Value)) + headroom)
	}
	return level
}

func decibelText(linear float64) string {
	if linear <= silentGain {
		return "-inf dB"
	}
	hundredths := math.Round(2000 * math.Log10(linear))
	if hundredths == 0 {
		return "0.0 dB"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.2f", hundredths/100), "0") + " dB"
}

func pan(level live.Level) live.Level {
	level.Display = live.ShowPan(level.Value)
	return level
}
