package live

import "time"

// Content is what a full read of a track adds to its outline. Its digests leave
// out names of clips, slots, ids, and values that move by themselves, so a copy
// of a track has the same ones. Each equals the fact of the same name.
type Content struct {
	At            time.Time `json:"at,omitzero"`
	Mixer         Mixer     `json:"mixer"`
	Input         *Route    `json:"input"`
	Output        *Route    `json:"output"`
	Devices       []Device  `json:"devices"`
	DevicesDigest Digest    `json:"devicesDigest"`
	ClipsDigest   Digest    `json:"clipsDigest"`
	Settings      Settings  `json:"settings,omitzero"`
	// InSession is true if the track did not follow the Arrangement at some time during the read.
	InSession bool `json:"inSession,omitempty"`
	// Unedited is [Song.Unedited] at the end of this read, so that the track was as the Set was opened.
	Unedited bool `json:"unedited,omitempty"`
	// Only a file shows Automation, which is the Arrangement's, and Stored.
	Automation []Envelope `json:"automation,omitempty"`
	Stored     Stored     `json:"stored,omitempty"`
}

// Mixer is a track's fader, pan and sends.
type Mixer struct {
	Volume Level   `json:"volume"`
	Pan    Level   `json:"pan"`
	Sends  []Level `json:"sends"`
	Digest Digest  `json:"digest"`
}

// Level is a parameter's value with the text that Live showed for it.
type Level struct {
	Value   float64 `json:"value"`
	Display string  `json:"display"`
	// Automated stands for a lane in the Arrangement or, where [Track.LanesHidden], for an envelope of the playing clip.
	Automated bool `json:"automated"`
	// Overridden is true for an automated value that was set by hand, and stays until its automation is re-enabled.
	Overridden bool `json:"overridden,omitempty"`
	Enabled    bool `json:"enabled"`
}

// Moves reports whether the value changes by itself, through automation or a macro.
func (l Level) Moves() bool { return l.Automated || !l.Enabled }

// Route is where a track's input comes from or its output goes.
type Route struct {
	// Name follows Live's language and the name of any track routed to.
	Name     string  `json:"name"`
	Category int     `json:"category"`
	Channel  string  `json:"channel"`
	TrackID  TrackID `json:"trackId"`
	// Target is how a file spells the route, without the number of any track.
	Target string `json:"target,omitempty"`
}

// The categories of a route, whatever its label. They are values of Live.Track.RoutingTypeCategory.
const (
	ExternalRoute = 0
	Resampling    = 2
	MainRoute     = 3
	TrackRoute    = 4
	GroupRoute    = 5
	NoRoute       = 6
)

// BlobKeys returns the keys of the notes and parameters that a fully read track refers to.
func (t *Track) BlobKeys() []Digest {
	keys := []Digest{}
	for _, clip := range t.Clips {
		if clip.NotesKey != "" {
			keys = append(keys, clip.NotesKey)
		}
	}
	if t.Content != nil {
		for device := range t.Content.AllDevices() {
			keys = append(keys, device.ParametersKey)
		}
	}
	return keys
}
