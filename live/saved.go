package live

// SavedSet is what only the file of a Set says about it.
type SavedSet struct {
	// Writer is the version of Live that saved it, such as "Ableton Live 12.3.7".
	Writer string `json:"writer"`
	// NextPointeeID is above every number that the Set has handed out. It falls when an older state comes back.
	NextPointeeID int    `json:"nextPointeeId"`
	Stored        Stored `json:"stored,omitempty"`
}

// SavedTrack is what only the file says about a track. ID, Target and the track's kind together follow it through
// one line of saves. They are counters, so the tracks of unrelated Sets share them.
type SavedTrack struct {
	ID int `json:"id"`
	// Target is the number by which automation refers to the track's volume.
	Target int `json:"target"`
	// GivenName is the name as it was typed, and is empty while Live names the track itself.
	GivenName string `json:"givenName,omitempty"`
	// Writer is that of the [SavedSet].
	Writer string `json:"writer"`
}

// Stored is whatever else a file holds about an object, by the path of its element.
// A single value is kept as its text, and anything larger as a digest after [StoredWhole].
type Stored map[string]string

// StoredWhole begins a value of [Stored] that is only a digest.
const StoredWhole = "md5:"

// ElementWords spells the path of an element as words: "Filter/CutoffFrequency" is "Filter Cutoff Frequency".
func ElementWords(path string) string {
	upper := func(i int) bool { return 'A' <= path[i] && path[i] <= 'Z' }
	lower := func(i int) bool { return i < len(path) && 'a' <= path[i] && path[i] <= 'z' }
	words := make([]byte, 0, 2*len(path))
	for i, c := range []byte(path) {
		if c == '/' || c == '_' || c == '.' {
			c = ' '
		} else if i > 0 && upper(i) && words[len(words)-1] != ' ' && (!upper(i-1) || lower(i+1)) {
			words = append(words, ' ')
		}
		words = append(words, c)
	}
	return string(words)
}
