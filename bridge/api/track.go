package api

// GetTrack reads one track.
var GetTrack = declare[GetTrackInput, Track](Operation{
	Name: "get_track", Title: "Read a track", Pages: "Clips",
	Description: "A track's mixer, routing, devices and clips.",
})

// SetTrack changes a track's mixer state or name.
var SetTrack = declare[SetTrackInput, WriteReply](Operation{
	Name: "set_track", Title: "Change a track", Idempotent: true,
	Description: "Set only the given fields of a track. The plan shows old and new values.",
})

// GetTrackInput names a track.
type GetTrackInput struct {
	TrackID TrackID `json:"trackId" rule:"required"`
	Paging
}

// SetTrackInput holds the values to set. What is nil is left alone.
type SetTrackInput struct {
	TrackID    TrackID       `json:"trackId" rule:"required"`
	Mute       *bool         `json:"mute,omitempty"`
	Solo       *bool         `json:"solo,omitempty"`
	Arm        *bool         `json:"arm,omitempty"`
	Monitoring *string       `json:"monitoring,omitempty" enum:"in,auto,off"`
	Name       *string       `json:"name,omitempty" rule:"max=200"`
	VolumeDb   *Decibels     `json:"volumeDb,omitempty" rule:"max=6" doc:"-70 or less is silence"`
	Pan        *float64      `json:"pan,omitempty" rule:"min=-1,max=1" doc:"-1 is hard left"`
	Sends      []SendSetting `json:"sends,omitempty" rule:"max=12"`
	Confirm
}

// SendSetting is the level to give a track's send to one return.
type SendSetting struct {
	ReturnID TrackID   `json:"returnId" rule:"required"`
	Db       *Decibels `json:"db" rule:"required,max=0"`
}

// TrackSummary is a track as a list shows it.
type TrackSummary struct {
	TrackID TrackID `json:"trackId"`
	Name    string  `json:"name"`
	// Index counts from 0. It describes a track and never identifies one.
	Index   int      `json:"index"`
	Kind    string   `json:"kind" enum:"midi,audio,group,return,main"`
	GroupID *TrackID `json:"groupId"`
	Mute    *bool    `json:"mute"`
	Solo    *bool    `json:"solo"`
	Arm     *bool    `json:"arm"`
	// ClipCount counts the clips, whether or not they are all listed.
	ClipCount int `json:"clipCount"`
	// Clips holds Session clips by slot, then Arrangement clips by time.
	Clips []ClipSummary `json:"clips"`
}

// Track is a track in full.
type Track struct {
	Observed
	TrackSummary
	Frozen     *bool    `json:"frozen"`
	Monitoring *string  `json:"monitoring" enum:"in,auto,off"`
	VolumeDb   Decibels `json:"volumeDb"`
	// Pan runs from -1, left, to 1, right.
	Pan float64 `json:"pan"`
	// Mixer holds the volume, pan and sends as Live displays them.
	Mixer   []Parameter     `json:"mixer"`
	Input   *Routing        `json:"input"`
	Output  *Routing        `json:"output"`
	Devices []DeviceSummary `json:"devices"`
	// NextCursor is set if there are more clips.
	NextCursor string `json:"nextCursor,omitempty"`
}

// Routing is where a track's signal comes from or goes, in Live's words.
type Routing struct {
	Type    string `json:"type"`
	Channel string `json:"channel"`
}
