package live

import (
	"regexp"
	"slices"

	"github.com/reprise-live/reprise/live/fault"
)

// Epoch names one run of the script on one Set. Opening a Set starts a new one.
type Epoch string

// An id is bound to the object itself, for as long as it and the epoch last.
type (
	// TrackID names a track.
	TrackID string
	// ClipID names a clip.
	ClipID string
	// DeviceID names a device.
	DeviceID string
)

// Digest is an MD5 sum, in hex, as the script computes it.
type Digest string

// Beats is a time or a length in quarter notes.
type Beats float64

// Seconds returns how long b lasts at a tempo in beats per minute.
func (b Beats) Seconds(tempo float64) float64 { return float64(b) * 60 / tempo }

var idPattern = regexp.MustCompile(`^(track|clip|device|scene|locator)_([0-9a-f]{12})_[0-9]{1,12}$`)

// ID is any of the id types.
type ID interface {
	TrackID | ClipID | DeviceID
}

// ParseID checks the form of an id that a caller passed as field. Whether its object exists is for Live to say.
func ParseID[T ID](field, text string) (T, error) {
	var kind string
	switch any(T("")).(type) {
	case TrackID:
		kind = "track"
	case ClipID:
		kind = "clip"
	default:
		kind = "device"
	}
	return parseID[T](field, text, "list_tracks", kind, kind)
}

// parseID takes an id with one of some prefixes. A refusal calls its object what, and names the operation that lists such ids.
func parseID[T ~string](field, text, lister, what string, prefixes ...string) (T, error) {
	parts := idPattern.FindStringSubmatch(text)
	switch {
	case parts == nil:
		return "", fault.New(fault.NotFound, "no %s has the id %s; a name or a position is not an id", what, Quote(text)).
			WithField(field).WithNext(lister)
	case !slices.Contains(prefixes, parts[1]):
		return "", fault.New(fault.InvalidArgument, "this is the id of a %s, not of a %s", parts[1], what).
			WithField(field).WithNext(lister)
	}
	return T(text), nil
}

// EpochOf returns the epoch that gave out an id.
func EpochOf[T ~string](id T) Epoch {
	if parts := idPattern.FindStringSubmatch(string(id)); parts != nil {
		return Epoch(parts[2])
	}
	return ""
}

// Stale is the refusal of an id whose object is gone, or which is from another epoch than now.
func Stale[T ~string](field string, id T, now Epoch) *fault.Error {
	why := "it has been deleted in Live"
	if EpochOf(id) != now {
		why = "it dates from before the Set was opened or the script was loaded"
	}
	return fault.New(fault.StaleID, "%s is no longer valid: %s", id, why).WithField(field).WithNext("list_tracks")
}
