package take

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/reprise-live/reprise/handles"
)

// defaultLimit is how many bytes released audio may take up until a limit is set.
const defaultLimit = 2_000_000_000

var limitSetting = handles.DeclaredSetting[int64]("releasedCaptureBytes")

// Kept is one file of audio in the home.
type Kept struct {
	Path  string
	Bytes int64
	// Released is when its work was finished. It is zero while that goes on.
	Released time.Time
	// Unwanted is true if nothing has any use for it.
	Unwanted bool
	// OnlyCopy, if set, reports whether pruning the file would lose its audio for good.
	OnlyCopy func() bool
	// Forget, if set, records that the file is pruned. It comes first, so that no record names a file that is gone.
	Forget func(*handles.Tx) error
}

// Owner lists the files of one kind of work.
type Owner func() ([]Kept, error)

// Storage holds the kept audio of every owner under one limit.
type Storage struct {
	Store  *handles.Store
	Owners []Owner

	pruning sync.Mutex
}

// Usage is what kept audio takes up, in bytes.
type Usage struct {
	// Limit bounds Released, but for OnlyCopies. Unreleased audio is never pruned, and does not count towards it.
	Limit, Released, Unreleased int64
	// OnlyCopies is the part of Released that was passed over in pruning.
	OnlyCopies int64
}

// SetLimit stores the limit for this and every later daemon.
func (s *Storage) SetLimit(bytes int64) error {
	return s.Store.Update(func(tx *handles.Tx) error { return tx.PutSetting(limitSetting, bytes) })
}

// Prune removes what is unwanted, and then released audio down to the limit, the first released first. It returns what is left.
func (s *Storage) Prune() (Usage, error) {
	s.pruning.Lock()
	defer s.pruning.Unlock()
	limit := int64(defaultLimit)
	if _, err := handles.Setting(s.Store, limitSetting, &limit); err != nil {
		return Usage{}, err
	}
	var files []Kept
	for _, owner := range s.Owners {
		own, err := owner()
		if err != nil {
			return Usage{}, err
		}
		files = append(files, own...)
	}
	usage, going := overLimit(files, limit)
	var failures []error
	for _, file := range going {
		failures = append(failures, s.remove(file))
	}
	return usage, errors.Join(failures...)
}

func (s *Storage) remove(file Kept) error {
	if file.Forget != nil {
		if err := s.Store.Update(file.Forget); err != nil {
			return err
		}
	}
	if err := os.Remove(file.Path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// overLimit chooses the files to remove, and returns the usage without them.
func overLimit(files []Kept, limit int64) (usage Usage, going []Kept) {
	usage.Limit = limit
	var released []Kept
	for _, file := range files {
		switch {
		case file.Unwanted:
			going = append(going, file)
		case file.Released.IsZero():
			usage.Unreleased += file.Bytes
		default:
			usage.Released, released = usage.Released+file.Bytes, append(released, file)
		}
	}
	slices.SortStableFunc(released, func(a, b Kept) int { return a.Released.Compare(b.Released) })
	for _, file := range released {
		switch {
		case usage.Released <= limit:
		case file.OnlyCopy != nil && file.OnlyCopy():
			usage.OnlyCopies += file.Bytes
		default:
			usage.Released, going = usage.Released-file.Bytes, append(going, file)
		}
	}
	return usage, going
}
