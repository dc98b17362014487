package live

import "strings"

// Tag is a random value stored in a Set or a track. It lasts once the Set is saved, and copies inherit it.
type Tag string

const splitMark = "~"

// Split returns a tag for one of several tracks that carry this one. It tells that track from the others, and still shows what it had.
func (t Tag) Split(fresh Tag) Tag { return t + splitMark + fresh }

// Former returns the tags that this one has split from.
func (t Tag) Former() (former []Tag) {
	for at := range len(t) {
		if t[at:at+1] == splitMark {
			former = append(former, t[:at])
		}
	}
	return former
}

// Kin reports whether two tags are the same, or have split from the same. One track may then have carried both.
func (t Tag) Kin(other Tag) bool {
	own, _, _ := strings.Cut(string(t), splitMark)
	others, _, _ := strings.Cut(string(other), splitMark)
	return own != "" && own == others
}
