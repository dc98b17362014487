package recovery

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/reprise-live/reprise/live"
)

// File is lost work in a form that needs no Live. Its Title is a person's text, and not yet a safe name.
type File struct {
	Title, Extension string
	// Place tells it from other files with that title.
	Place   string
	Content []byte
}

// filesOf returns a MIDI file for each MIDI clip among the items, and last a list of everything.
func filesOf(items []*Item) ([]File, error) {
	var l listing
	var source *Source
	for _, item := range items {
		if item.Source != source {
			source = item.Source
			l.linef(0, "Lost from %s, as last seen %s\n", cmp.Or(source.Path, "a Set that was never saved"), source.SeenAt.Local().Format(time.DateTime))
		}
		if err := l.item(item); err != nil {
			return nil, fmt.Errorf("write out %s: %w", item, err)
		}
	}
	l.linef(0, "\n%s", unseenWork)
	return append(l.files, File{Title: "Lost work", Extension: ".txt", Content: []byte(l.text.String())}), nil
}

type listing struct {
	text  strings.Builder
	files []File
}

func (l *listing) linef(depth int, format string, args ...any) {
	fmt.Fprintf(&l.text, strings.Repeat("    ", depth)+format+"\n", args...)
}

func (l *listing) item(item *Item) error {
	switch was := item.Change.Was; item.Kind {
	case Clip:
		return l.clip(0, item, was.Clip)
	case Track:
		return l.track(item, was.Track)
	case Comparison:
		l.linef(0, "- %s, of %s", item, live.Quote(item.TrackName()))
		for _, side := range item.Sides {
			l.linef(1, "- %s: %s", side, strings.Join(side.BrowserPath, " > "))
			for _, remark := range side.Remarks {
				l.linef(2, "- %s", remark.Text)
			}
			if track := item.Source.candidate(&side); track != nil {
				if err := l.settings(2, item, track); err != nil {
					return err
				}
			}
		}
	default:
		l.linef(0, "- %s. %s", item, handWork(item.Change))
		if was.Device != nil && item.Change.Now.Device == nil {
			return l.device(1, item, was.Device)
		}
	}
	return nil
}

func (l *listing) clip(depth int, item *Item, clip *live.Clip) error {
	l.linef(depth, "- %s of %s, at %s: %s", clipWords(clip), live.Quote(item.TrackName()), placeOf(clip), contentWords(clip))
	warnings := clipCaveats(clip)
	switch {
	case clip.Audio != nil:
		l.linef(depth+1, "Its file was %s", clip.Audio.Path)
	case clip.NotesKey == "":
		l.linef(depth+1, "There is no file, as %s.", reasonWords[NotesUnread])
	default:
		notes, err := item.Source.notes(clip)
		if err != nil {
			return err
		}
		// One clip that fits no MIDI file must not cost the others theirs.
		if file, _, more, err := MIDIFile(clip, notes, item.Source.Was.Song.Tempo); err != nil {
			warnings = append(warnings, "There is no file: "+err.Error())
		} else {
			l.files, warnings = append(l.files, File{item.TrackName() + " " + clip.Name, ".mid", placeOf(clip), file}), append(warnings, more...)
		}
	}
	for _, warning := range warnings {
		l.linef(depth+1, "%s", warning)
	}
	return nil
}

func (l *listing) track(item *Item, track *live.Track) error {
	l.linef(0, "- %s (%s)", item, track.Kind)
	for i := range track.Clips {
		if err := l.clip(1, item, &track.Clips[i]); err != nil {
			return err
		}
	}
	return l.settings(1, item, track)
}

// settings lists a track's mixer and devices.
func (l *listing) settings(depth int, item *Item, track *live.Track) error {
	if track.Content == nil {
		return nil
	}
	mixer := track.Content.Mixer
	l.linef(depth, "- volume %s, pan %s", mixer.Volume.Display, mixer.Pan.Display)
	for i, send := range mixer.Sends {
		if send.Value > 0 {
			l.linef(depth, "- send %c: %s", 'A'+i, send.Display)
		}
	}
	for device := range track.Content.AllDevices() {
		if err := l.device(depth, item, device); err != nil {
			return err
		}
	}
	return nil
}

func (l *listing) device(depth int, item *Item, device *live.Device) error {
	parameters, err := item.Source.Contents.Parameters(device)
	l.linef(depth, "- %s (%s)", live.Quote(device.Name), device.ClassDisplayName)
	for _, parameter := range parameters {
		l.linef(depth+1, "%s: %s", parameter.Name, cmp.Or(parameter.Display, fmt.Sprint(parameter.Value)))
	}
	return err
}
