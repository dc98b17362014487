package audio

import (
	"errors"
	"fmt"
	"io/fs"
)

var (
	// ErrUnreadable means that the system refused the file: it is missing, locked, forbidden or not
	// a regular file. The cause is wrapped too, so fs.ErrNotExist and the like match.
	ErrUnreadable = errors.New("cannot read the file")
	// ErrNotRegular is the cause of an [ErrUnreadable] for a folder, pipe, socket or device.
	ErrNotRegular = errors.New("not a regular file")
	// ErrShrunk is an [ErrUnreadable] for a file that lost audio after it was opened.
	ErrShrunk = fmt.Errorf("%w: it became shorter while being read", ErrUnreadable)
	// ErrUnsupported matches every [UnsupportedError].
	ErrUnsupported = errors.New("unsupported audio")
	// ErrDamaged means that the header is missing or impossible, so no audio can be located.
	ErrDamaged = errors.New("damaged audio file")
	// ErrWindow means that a window does not lie within the audio.
	ErrWindow = errors.New("window outside the audio")
)

// UnsupportedError names a format that the package does not decode.
type UnsupportedError struct {
	// Format is printable text such as "AAC" or "IMA ADPCM WAV".
	Format string
}

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("%v: %s; only uncompressed WAV and AIFF, FLAC and MP3 can be read", ErrUnsupported, e.Format)
}

// Unwrap makes the error match [ErrUnsupported].
func (e *UnsupportedError) Unwrap() error { return ErrUnsupported }

func unsupported(format string, args ...any) error {
	return &UnsupportedError{Format: fmt.Sprintf(format, args...)}
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// unreadable leaves the path out: the caller knows it, and knows how to show it safely.
func unreadable(cause error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathErr.Err
	}
	return fmt.Errorf("%w: %w", ErrUnreadable, cause)
}
