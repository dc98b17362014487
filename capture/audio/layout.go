package audio

import (
	"encoding/binary"
	"errors"
	"io"
)

// These bounds lie well outside any real recording and keep buffers and filters sane.
const (
	maxChannels   = 64
	minSampleRate = 1_000
	maxSampleRate = 1_536_000
	maxChunks     = 1 << 14
)

const (
	formHeaderBytes  = 12
	chunkHeaderBytes = 8
	// unknownSize is what a streaming writer, or RF64, puts in a 32-bit size field.
	unknownSize = 0xFFFFFFFF
)

// layout says where a file's samples are and how they are stored.
type layout struct {
	format   Format
	encoding encoding
	speakers uint32 // WAV channel mask, or zero
	offset   int64  // of the first frame
	// samples holds the frames: the file itself, unless it is compressed.
	samples io.ReaderAt
}

func (l *layout) frameBytes() int { return l.encoding.width * l.format.Channels }

func readLayout(r *io.SectionReader) (layout, error) {
	head, err := readUpTo(r, 0, 64)
	if err != nil {
		return layout{}, err
	}
	if len(head) >= formHeaderBytes {
		switch string(head[:4]) + string(head[8:12]) {
		case "RIFFWAVE":
			return readWAV(form{r, binary.LittleEndian}, WAV, head)
		case "RF64WAVE", "BW64WAVE":
			return readWAV(form{r, binary.LittleEndian}, RF64, head)
		case "FORMAIFF":
			return readAIFF(form{r, binary.BigEndian}, AIFF, head)
		case "FORMAIFC":
			return readAIFF(form{r, binary.BigEndian}, AIFC, head)
		}
	}
	return readCompressed(r)
}

// describe checks what a format chunk says and takes it on.
func (l *layout) describe(e encoding, bits, channels int, rate float64) error {
	switch {
	case channels < 1:
		return damaged("the header gives no channels")
	case channels > maxChannels:
		return unsupported("%s with %d channels (the limit is %d)", l.format.Container, channels, maxChannels)
	case bits < 1:
		return damaged("the header gives no bit depth")
	case rate < 1:
		return damaged("the header gives no sample rate")
	case rate < minSampleRate || rate > maxSampleRate:
		return unsupported("%s at %g Hz (the range is %d to %d)", l.format.Container, rate, minSampleRate, maxSampleRate)
	case e.float && e.width != 4 && e.width != 8:
		return unsupported("%d-bit float %s", bits, l.format.Container)
	case !e.float && e.width > 4:
		return unsupported("%d-bit integer %s", bits, l.format.Container)
	}
	l.encoding = e
	l.format.Codec, l.format.BitDepth = e.name(), bits
	l.format.Channels, l.format.SampleRate = channels, int(rate)
	return nil
}

// form is a file made of chunks, as both WAV and AIFF are.
type form struct {
	*io.SectionReader
	order binary.ByteOrder
}

type chunk struct {
	id     string
	offset int64 // of the body
	size   int64 // as declared
}

// walk shows visit each chunk until it is done or the file ends. It ignores the size of the form,
// which is the last thing that a writer fills in. visit may correct a chunk's size.
func (f form) walk(visit func(*chunk) (done bool, err error)) error {
	at, padded := int64(formHeaderBytes), false
	for range maxChunks {
		head, err := readUpTo(f, at, chunkHeaderBytes+1)
		if err != nil {
			return err
		}
		// Some writers leave out the byte that pads an odd-sized chunk.
		if padded && len(head) > 0 && !knownChunk(head) {
			at, head = at+1, head[1:]
		}
		if len(head) < chunkHeaderBytes {
			return nil
		}
		c := chunk{id: string(head[:4]), offset: at + chunkHeaderBytes, size: int64(f.order.Uint32(head[4:]))}
		if done, err := visit(&c); done || err != nil {
			return err
		}
		at, padded = c.offset+c.size, c.size%2 == 1
	}
	return nil
}

// body reads the start of a chunk, which is all that any header field needs.
func (f form) body(c *chunk, atLeast int) ([]byte, error) {
	body, err := readUpTo(f, c.offset, int(min(c.size, 64)))
	if err == nil && len(body) < atLeast {
		return nil, damaged("the %q chunk is cut short", c.id)
	}
	return body, err
}

func readUpTo(r io.ReaderAt, offset int64, limit int) ([]byte, error) {
	buf := make([]byte, limit)
	n, err := r.ReadAt(buf, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, unreadable(err)
	}
	return buf[:n], nil
}
