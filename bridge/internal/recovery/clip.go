package recovery

import (
	"context"
	"time"

	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// ClipReading is a clip as it was read at one time.
type ClipReading struct {
	Track *live.Track
	Clip  *live.Clip
	// Tempo is zero if it is no longer known.
	Tempo float64
	At    time.Time
	// Recalled is empty for a clip read just now, and otherwise says why it was not.
	Recalled string
	// Silence is why Live gave no answer, if it was asked and gave none.
	Silence error
}

// ClipNowOrLast reads a clip. If Live is silent or no longer has it, it returns the last reading that did.
func ClipNowOrLast(ctx context.Context, observer *handles.Observer, id live.ClipID) (ClipReading, error) {
	set, track, err := handles.ReadOwner(ctx, observer, "clipId", id)
	if err == nil {
		return ClipReading{Track: track, Clip: track.Clip(id), Tempo: set.Song.Tempo, At: track.Content.At}, nil
	}
	found := ClipReading{Recalled: "the clip has been deleted in Live"}
	switch open, _ := observer.Open(); {
	case fault.Unanswered(err):
		found.Silence, found.Recalled = err, err.Error()
	case !fault.Is(err, fault.StaleID):
		return found, err
	case open.Epoch != live.EpochOf(id):
		found.Recalled = "its id dates from before the Set was opened or the script was loaded"
	}
	if track, err = handles.LastOwner(observer, id); err != nil {
		return found, err
	} else if track == nil {
		return found, fault.New(fault.NotFound, "%s, and no reading of its notes is kept; a checkpoint may have one, so pass that as since", found.Recalled).
			WithField("clipId").WithNext("resume_session")
	}
	found.Track, found.Clip, found.At = track, track.Clip(id), track.Content.At
	if set, err = observer.Last(live.EpochOf(id)); set != nil {
		found.Tempo = set.Song.Tempo
	}
	return found, err
}

// ClipAsOf returns a clip from the baseline of a checkpoint, a comparison or a capture.
func ClipAsOf(book *checkpoint.Book, since string, id live.ClipID) (ClipReading, error) {
	baseline, err := book.Baseline("since", since)
	set := baseline.Reading
	if err != nil {
		return ClipReading{}, err
	} else if set == nil {
		return ClipReading{}, fault.New(fault.NotFound, "%s has no reading of the Set", since).WithField("since").WithNext("resume_session")
	}
	track, clip := set.Clip(id)
	if clip == nil || track.Content == nil {
		return ClipReading{}, fault.New(fault.NotFound, "the baseline of %s has no clip with this id; "+
			"get_changes gives the id that a clip had then as oldClipId", since).WithField("clipId").WithNext("get_changes")
	}
	return ClipReading{Track: track, Clip: clip, Tempo: set.Song.Tempo, At: set.At, Recalled: "that is the baseline of " + since}, nil
}
