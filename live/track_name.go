package live

import (
	"regexp"
	"strconv"
	"strings"
)

// Live puts a letter before a return's name, and a track's number in place of a leading "#" or before a name
// that it chose itself. Both follow the track's position, so FactBareName leaves them out.
var returnLetter = regexp.MustCompile(`^[A-Z]-`)

const numbering = "#0123456789"

// BareName returns the track's name without what follows its position.
func (t *Track) BareName() string {
	if t.Kind == ReturnTrack {
		return returnLetter.ReplaceAllString(t.Name, "")
	}
	bare := strings.TrimLeft(t.Name, numbering)
	if number, _ := strconv.Atoi(strings.TrimSuffix(t.Name, bare)); number == t.Index+1 {
		return bare
	}
	return t.Name
}

// Numbered reports whether Live puts a track's number into a name.
func Numbered(typed string) bool { return strings.HasPrefix(typed, "#") }

// ReadsAs reports whether a track that was given one name may read as another, wherever it has moved.
func ReadsAs(typed, read string) bool {
	return typed == read || Numbered(typed) && strings.TrimLeft(typed, numbering) == strings.TrimLeft(read, numbering)
}

// NameHolds returns the check that the track has not been renamed, wherever it has moved.
func (t *Track) NameHolds() Check {
	if bare := t.BareName(); bare != t.Name {
		return FactOf(t.ID, FactBareName).Is(bare)
	}
	return FactOf(t.ID, FactName).Is(t.Name)
}

// Rename returns the step that gives the track a name. A return keeps its letter, whether or not the name has it.
func (t *Track) Rename(name string) Step {
	letter := ""
	if t.Kind == ReturnTrack {
		letter = returnLetter.FindString(t.Name)
	}
	if bare := strings.TrimPrefix(name, letter); bare != "" {
		name = bare
	}
	return Put(FactOf(t.ID, FactName), name).Showing(t.Name, letter+name)
}

// Holds returns the check that a fact still has a value that was put there.
func (s *Set) Holds(fact Fact, value any) Check {
	of := s.subject(fact.Of)
	name, _ := value.(string)
	switch {
	case fact.Name != FactName || of.device != nil || of.clip != nil:
	case of.track != nil && of.track.Kind == ReturnTrack:
		return FactOf(fact.Of, FactBareName).Is(name)
	case Numbered(name):
		return FactOf(fact.Of, FactBareName).Is(strings.TrimLeft(name, numbering))
	}
	return fact.Is(value)
}
