package link

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/reprise-live/reprise/live"
)

// Log is what an epoch's receipt log says.
type Log struct {
	Began    map[string]bool
	Receipts map[string]*live.Receipt
	Leases   map[live.LeaseID]live.LeaseState
	Moves    []Move
	// Sound is true if the log starts where it should and every line of it can be read.
	Sound bool
	// Closed is true if the script unloaded in good order, and no write that began is missing from the log.
	Closed bool
}

// Move is a Save As: the Set with this tag went from one path to another.
type Move struct {
	Epoch    live.Epoch
	At       time.Time
	From, To string
	Tag      live.Tag
}

// ParseLog reads a receipt log, however it was cut or damaged.
func ParseLog(epoch live.Epoch, text []byte) Log {
	log := Log{Began: map[string]bool{}, Receipts: map[string]*live.Receipt{}, Leases: map[live.LeaseID]live.LeaseState{}}
	opened, damaged := false, false
	for line := range bytes.Lines(text) {
		var entry struct {
			Event, Write, From, To string
			At                     live.UnixTime
			Tag                    live.Tag
			Began                  int
			Receipt                *live.Receipt
			Lease                  *live.LeaseState
		}
		if json.Unmarshal(line, &entry) != nil {
			damaged = true
			continue
		}
		switch {
		case entry.Event == "opened":
			opened = true
		case entry.Event == "began":
			log.Began[entry.Write] = true
		case entry.Event == "receipt" && entry.Receipt != nil:
			log.Receipts[entry.Receipt.Write] = entry.Receipt
		case entry.Event == "lease" && entry.Lease != nil:
			log.Leases[entry.Lease.ID] = *entry.Lease
		case entry.Event == "path":
			log.Moves = append(log.Moves, Move{epoch, entry.At.Time(), entry.From, entry.To, entry.Tag})
		case entry.Event == "closed":
			log.Closed = entry.Began == len(log.Began)
		default:
			damaged = true
		}
	}
	log.Sound = opened && !damaged
	return log
}

func (l *Link) logText(epoch live.Epoch) ([]byte, error) {
	text, err := os.ReadFile(fileOf(l.home, epoch, logExtension))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read receipt log: %w", err)
	}
	return text, nil
}

// Log reads an epoch's receipt log. One that is missing reads as empty, and so proves nothing.
func (l *Link) Log(epoch live.Epoch) (Log, error) {
	text, err := l.logText(epoch)
	return ParseLog(epoch, text), err
}

// Moves returns each Save As in an epoch's log, without the cost of decoding its receipts.
func (l *Link) Moves(epoch live.Epoch) ([]Move, error) {
	text, err := l.logText(epoch)
	var paths []byte
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte(`{"event":"path"`)) {
			paths = append(paths, line...)
		}
	}
	return ParseLog(epoch, paths).Moves, err
}

// Logged lists the epochs that have a receipt log.
func (l *Link) Logged() ([]live.Epoch, error) { return epochsWith(l.home, logExtension) }

// LogInfo tells the size of an epoch's log, and when it was last written.
func (l *Link) LogInfo(epoch live.Epoch) (fs.FileInfo, error) {
	return os.Stat(fileOf(l.home, epoch, logExtension))
}

// Forget deletes the files of an epoch, which must be gone.
func (l *Link) Forget(epoch live.Epoch) error {
	for _, extension := range []string{announcementExtension + ".tmp", announcementExtension, watchingExtension, logExtension} {
		if err := os.Remove(fileOf(l.home, epoch, extension)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("forget epoch: %w", err)
		}
	}
	return nil
}

// logClosed reports whether the log's last line is the script's farewell.
func logClosed(home string, epoch live.Epoch) bool {
	file, err := os.Open(fileOf(home, epoch, logExtension))
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return false
	}
	tail := make([]byte, min(info.Size(), 128))
	n, _ := file.ReadAt(tail, info.Size()-int64(len(tail))) // a short read finds no farewell
	return bytes.Contains(tail[:n], []byte("\n"+`{"event":"closed"`))
}
