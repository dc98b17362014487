package audio

import (
	"errors"
	"io"
	"sync"
)

// maxCompressedSeconds bounds the work that a small file can ask for: silence compresses without limit.
const maxCompressedSeconds = 12 * 60 * 60

// nextBlock returns the next frames of a compressed file as little-endian PCM, valid until it is called again, or io.EOF.
type nextBlock func() ([]byte, error)

// decoded lets compressed audio be read like stored samples. Reading on from where the
// last read ended costs only that much decoding; going back starts again from the top.
type decoded struct {
	start func() (nextBlock, error)

	mu   sync.Mutex
	next nextBlock
	// block is what has been decoded and not yet passed, and at is its offset.
	block []byte
	at    int64
}

func (d *decoded) ReadAt(to []byte, offset int64) (n int, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.next == nil || offset < d.at {
		d.block, d.at = nil, 0
		d.next, err = safely(d.start)
	}
	for err == nil && n < len(to) {
		if skip := offset + int64(n) - d.at; skip < int64(len(d.block)) {
			n += copy(to[n:], d.block[skip:])
			continue
		}
		d.at += int64(len(d.block))
		d.block, err = safely(d.next)
	}
	if err != nil {
		d.next = nil
	}
	return n, err
}

// safely calls into a decoder, which may panic on a damaged file, and calls its failures damage.
func safely[T any](decode func() (T, error)) (result T, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = damaged("it cannot be decoded: %v", p)
		}
	}()
	result, err = decode()
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, ErrUnreadable) && !errors.Is(err, ErrDamaged) {
		err = damaged("it cannot be decoded: %+.200q", err.Error())
	}
	return result, err
}

func tooLong(container Container) error {
	return unsupported("%s longer than %d hours", container, maxCompressedSeconds/3600)
}

// pastTags returns what follows the ID3v2 tags at the start of a file, and whether there were any.
func pastTags(r *io.SectionReader) (_ *io.SectionReader, tagged bool, err error) {
	const headerBytes, hasFooter = 10, 0x10
	at := int64(0)
	for range maxChunks {
		head, err := readUpTo(r, at, headerBytes)
		if err != nil {
			return nil, false, err
		}
		if len(head) < headerBytes || string(head[:3]) != "ID3" {
			break
		}
		size := int64(0)
		for _, sevenBits := range head[6:] {
			size = size<<7 | int64(sevenBits&0x7F)
		}
		if at += headerBytes + size; head[5]&hasFooter != 0 {
			at += headerBytes
		}
	}
	return io.NewSectionReader(r, at, max(0, r.Size()-at)), at > 0, nil
}

// readCompressed reads the layout of a file that is neither WAV nor AIFF.
func readCompressed(file *io.SectionReader) (layout, error) {
	r, tagged, err := pastTags(file)
	if err != nil {
		return layout{}, err
	}
	head, err := readUpTo(r, 0, 64)
	if err != nil {
		return layout{}, err
	}
	_, packetBytes := parseMP3Header(head)
	switch {
	case string(head[:min(4, len(head))]) == "fLaC":
		return readFLAC(r)
	case packetBytes > 0, tagged && (len(head) == 0 || head[0] == 0):
		return readMP3(r)
	}
	return layout{}, identify(head)
}

// fromTheTop returns a reader of all of r that shares no position with any other.
func fromTheTop(r *io.SectionReader) io.Reader { return io.NewSectionReader(r, 0, r.Size()) }
