package als

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest Set that is read, in bytes of XML.
const MaxSize = 256 << 20

// likeliestRatio is more than any Set has been seen to shrink when packed.
const likeliestRatio = 64

var gzipMagic = []byte{0x1f, 0x8b}

// unpack returns the XML of a file. It takes no more memory than that needs, so one that is too large takes none.
func unpack(packed []byte) ([]byte, *Error) {
	size := len(packed)
	if bytes.HasPrefix(packed, gzipMagic) && size > 4 {
		// The stream ends with its size, unless something follows it.
		size = int(min(binary.LittleEndian.Uint32(packed[size-4:]), MaxSize+1))
	}
	if size <= min(MaxSize, likeliestRatio*len(packed)) {
		if text, err := readSized(io.LimitReader(xmlOf(packed), int64(size)+1), size); err != nil || len(text) <= size {
			return text, notUnpacked(err)
		}
	}
	counted, err := io.Copy(io.Discard, io.LimitReader(xmlOf(packed), MaxSize+1))
	if err != nil {
		return nil, notUnpacked(err)
	} else if counted > MaxSize {
		return nil, tooLarge()
	}
	text, err := readSized(xmlOf(packed), int(counted))
	return text, notUnpacked(err)
}

func readSized(from io.Reader, size int) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead+1))
	_, err := buffer.ReadFrom(from)
	return buffer.Bytes(), err
}

func notUnpacked(err error) *Error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		return cutShort()
	}
	return refuse(Damaged, "is damaged and cannot be unpacked (%v)", err)
}

func xmlOf(packed []byte) io.Reader {
	var plain io.Reader = bytes.NewReader(packed)
	if bytes.HasPrefix(packed, gzipMagic) {
		plain = &members{rest: bytes.NewReader(packed)}
	}
	return transform.NewReader(plain, unicode.BOMOverride(transform.Nop))
}

// members reads a gzip stream and ignores whatever follows it, as Live does and gzip.Reader does not.
type members struct {
	rest    *bytes.Reader
	stream  gzip.Reader
	reading bool
}

func (m *members) Read(p []byte) (int, error) {
	if !m.reading {
		var next [2]byte
		if n, _ := m.rest.ReadAt(next[:], m.rest.Size()-int64(m.rest.Len())); !bytes.Equal(next[:n], gzipMagic) {
			return 0, io.EOF
		}
		if err := m.stream.Reset(m.rest); err != nil {
			return 0, err
		}
		m.stream.Multistream(false)
		m.reading = true
	}
	n, err := m.stream.Read(p)
	if errors.Is(err, io.EOF) {
		m.reading, err = false, nil
	}
	return n, err
}
