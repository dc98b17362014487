package api

// FindTracks lists the Set's tracks and their clips, or some of them.
var FindTracks = declare[FindTracksInput, TrackList](Operation{
	Name: "list_tracks", Title: "List tracks", Pages: "Tracks",
	Description: "The Set's tracks and clips in Live's order, with the ids that other tools take. Ids survive moves and renames; list again after stale_id.",
})

// ListTracks is [FindTracks] with no arguments.
var ListTracks = Op[None, TrackList](FindTracks)

// FindTracksInput narrows the list.
type FindTracksInput struct {
	Query string `json:"query,omitempty" rule:"max=200" doc:"Words of a name"`
	Clips string `json:"clips,omitempty" enum:"all,none" doc:"Default all; over MCP none for a large Set"`
	Paging
}

// TrackList holds the Set's tracks, then its returns, then the main track.
type TrackList struct {
	Observed
	// Reason says why Live is not connected.
	Reason string `json:"reason,omitempty"`
	// Tracks repeats a track whose clips fill more than one MCP reply, each time with its next clips.
	Tracks     []TrackSummary `json:"tracks"`
	NextCursor string         `json:"nextCursor,omitempty"`
}
