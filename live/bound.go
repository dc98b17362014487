package live

// Bound ties a track that was read from Live to its Set's file. It is the zero value while the track is not known to be in one.
type Bound struct {
	// Line names a line of saves: files that each grew out of an earlier one.
	Line string `json:"line,omitempty"`
	// Identity names the track in that line. Unlike the numbers in a file, it is never given to another track.
	Identity string `json:"identity,omitempty"`
	// Key is where the track is stored as the last save had it. It is empty if it has had other devices since.
	Key Digest `json:"key,omitempty"`
}

// Excludes reports whether the saved files prove two tracks to be different ones.
func (b Bound) Excludes(other Bound) bool {
	return b.Line != "" && b.Line == other.Line && b.Identity != other.Identity
}
