package live

import (
	"regexp"
	"strings"
	"time"
	"unicode"
)

// stampSlack allows for a stamp's whole seconds, and for Live making the file as the track is armed.
const stampSlack = 2 * time.Second

// takeName matches what Live calls a take's file: "<track> 0001 [2024-05-01 134501].wav".
var takeName = regexp.MustCompile(`^(.*) \d{4} \[(\d{4}-\d\d-\d\d \d{6})\]\.(?:wav|aif)$`)

// FileName returns the last part of a path that Live gave, which may be another system's.
func FileName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// SameAs reports whether a clip is this take, and not one that has taken its place. Saving a Set moves the file, but keeps its name.
func (t Take) SameAs(other Take) bool {
	return other.ClipID == t.ClipID || other.Path != "" && FileName(other.Path) == FileName(t.Path)
}

// CouldBeTake reports whether a file bears the name of a track, and the time at which a take began there.
func CouldBeTake(path, trackName string, began time.Time) bool {
	parts := takeName.FindStringSubmatch(FileName(path))
	if parts == nil || began.IsZero() || letters(parts[1]) != letters(trackName) {
		return false
	}
	stamp, err := time.ParseInLocation("2006-01-02 150405", parts[2], time.Local)
	return err == nil && stamp.Sub(began).Abs() <= stampSlack
}

// letters leaves out whatever Live may have replaced to make a file name.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)
}

// PostFX is the channel of a track that comes after its devices and before its mixer, whatever its label.
const PostFX = "Post FX"
