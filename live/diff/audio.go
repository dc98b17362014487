package diff

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
)

var warpModes = []string{"Beats", "Tones", "Texture", "Re-Pitch", "Complex", "REX", "Complex Pro"}

func (s scope) audio(was, now *live.AudioClip) {
	s.sampleFile(was.Path, now.Path)
	// A file only notes the length and rate that a sample had when it was last found.
	if !s.mixed() && (!s.files() || was.Frames > 0 && now.Frames > 0) {
		s.value(SampleLength, Value{was.Frames, fmt.Sprint(was.Frames, " frames")}, Value{now.Frames, fmt.Sprint(now.Frames, " frames")})
		s.value(SampleRate, amount(was.SampleRate, "Hz"), amount(now.SampleRate, "Hz"))
	}
	if same, known := sameGain(was.GainDisplay, now.GainDisplay); !s.mixed() || known && !same {
		s.value(ClipGain, Value{was.Gain, was.GainDisplay}, Value{now.Gain, now.GainDisplay})
	}
	s.value(Transposition, Value{was.PitchCoarse, fmt.Sprint(was.PitchCoarse, " st")}, Value{now.PitchCoarse, fmt.Sprint(now.PitchCoarse, " st")})
	s.value(Detuning, amount(was.PitchFine, "ct"), amount(now.PitchFine, "ct"))
	s.value(Warping, flag(was.Warping), flag(now.Warping))
	s.value(WarpMode, choice(was.WarpMode, warpModes...), choice(now.WarpMode, warpModes...))
	sameMarker := func(a, b [2]float64) bool { return near(a[0], b[0]) && near(a[1], b[1]) }
	if was.Warping && now.Warping && !s.mixed() && !slices.EqualFunc(was.WarpMarkers, now.WarpMarkers, sameMarker) {
		s.add(Change{Field: WarpMarkers, Old: counted(len(was.WarpMarkers), "marker"), New: counted(len(now.WarpMarkers), "marker")})
	}
}

// sampleFile compares the paths of a sample. The same file in another folder is no edit if Live put it there: the first
// save moves recordings into the project, and collecting copies the rest. A file has the paths of the computer that saved it.
func (s scope) sampleFile(was, now string) {
	if live.FileName(was) == live.FileName(now) && (s.files() || s.mixed() || collected(now) || s.movedWithSet(was, now)) {
		return
	}
	s.value(SampleFile, text(was), text(now))
}

func slashed(file string) string { return strings.ReplaceAll(file, `\`, "/") }

// collected reports whether a file is in one of the folders that Live fills in a project.
func collected(file string) bool {
	return slices.ContainsFunc([]string{"Recorded", "Imported", "Processed"}, func(folder string) bool {
		return strings.Contains(slashed(file), "/Samples/"+folder+"/")
	})
}

// movedWithSet reports whether a file is in the same place beside a Set whose folder has moved.
func (s scope) movedWithSet(was, now string) bool {
	if s.Was.Set == nil || s.Now.Set == nil {
		return false
	}
	before, inside := strings.CutPrefix(slashed(was), path.Dir(slashed(s.Was.Set.Song.Path))+"/")
	after, still := strings.CutPrefix(slashed(now), path.Dir(slashed(s.Now.Set.Song.Path))+"/")
	return inside && still && before == after
}
