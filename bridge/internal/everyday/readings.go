package everyday

import (
	"fmt"
	"strings"
	"sync"

	"github.com/reprise-live/reprise/live"
)

// maxReadings bounds the memory of what clients were shown.
const maxReadings = 8192

// Readings remembers what each client was last shown of tracks or devices, so that
// another client's reading does not hide an edit from it. The zero value is ready.
type Readings[ID ~string, T any] struct {
	mu    sync.Mutex
	shown map[reader[ID]]T
}

type reader[ID ~string] struct {
	client string
	of     ID
}

// Note records what a client was shown.
func (r *Readings[ID, T]) Note(client string, of ID, shown T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.shown == nil || len(r.shown) >= maxReadings {
		r.shown = map[reader[ID]]T{}
	}
	r.shown[reader[ID]{client, of}] = shown
}

// Last returns what a client was last shown, or the zero value.
func (r *Readings[ID, T]) Last(client string, of ID) T {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.shown[reader[ID]{client, of}]
}

// differences lists what differs between two readings, in plain words.
type differences []string

func (d *differences) compare(what, was, is string) {
	if was != is {
		*d = append(*d, fmt.Sprintf("%s was %s and is now %s", what, was, is))
	}
}

func (c *Change) warnOf(name string, found differences) {
	const room = 8
	if len(found) > room {
		found = append(found[:room], fmt.Sprintf("and %d more", len(found)-room))
	}
	if len(found) > 0 {
		c.warn("%s has changed since it was last read: %s.", live.Quote(name), strings.Join(found, "; "))
	}
}

// WarnIfTrackChanged compares a track with an earlier reading, which may be nil or lack its content.
func (c *Change) WarnIfTrackChanged(was, is *live.Track) {
	if was == nil {
		return
	}
	var found differences
	if was.BareName() != is.BareName() && was.Name != is.Name {
		found.compare("its name", live.Quote(was.Name), live.Quote(is.Name))
	}
	found.compare("mute", onOff(was.Mute), onOff(is.Mute))
	found.compare("solo", onOff(was.Solo), onOff(is.Solo))
	found.compare("arm", onOff(was.Armed()), onOff(is.Armed()))
	if was.Monitoring != nil && is.Monitoring != nil {
		found.compare("monitoring", was.Monitoring.String(), is.Monitoring.String())
	}
	if before, now := was.Content, is.Content; before != nil {
		found.level("volume", before.Mixer.Volume, now.Mixer.Volume)
		found.level("pan", before.Mixer.Pan, now.Mixer.Pan)
		for i := range min(len(before.Mixer.Sends), len(now.Mixer.Sends)) {
			found.level(fmt.Sprintf("send %c", 'A'+i), before.Mixer.Sends[i], now.Mixer.Sends[i])
		}
		if before.DevicesDigest != now.DevicesDigest {
			found = append(found, "its devices were edited")
		}
		if before.ClipsDigest != now.ClipsDigest {
			found = append(found, "its clips were edited")
		}
	}
	c.warnOf(is.Name, found)
}

// WarnIfDeviceChanged compares a device with an earlier reading, which may be the zero value.
func (c *Change) WarnIfDeviceChanged(was, is Knobs) {
	if was.Device == nil {
		return
	}
	var found differences
	found.compare("its name", live.Quote(was.Device.Name), live.Quote(is.Device.Name))
	for _, now := range is.Parameters {
		if before := was.where(func(name string) bool { return name == now.Name }); len(before) == 1 {
			found.level(live.Quote(now.Name), before[0].Level, now.Level)
		}
	}
	if len(found) == 0 && was.Device.Digest != is.Device.Digest {
		found = append(found, "its parameters or chains were edited")
	}
	c.warnOf(is.Device.Name, found)
}

// level leaves out a value that moves by itself.
func (d *differences) level(what string, was, is live.Level) {
	if !was.Moves() && !is.Moves() {
		d.compare(what, worded(was.Value, was.Display), worded(is.Value, is.Display))
	}
}
