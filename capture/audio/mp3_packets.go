package audio

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// mp3Header is what stays the same in every packet of a file. MP3 calls a packet a frame.
type mp3Header struct {
	rate, channels int
	// frames is how many a packet decodes to.
	frames int64
	// sideEnd is where a packet's side information ends.
	sideEnd int
}

const (
	mp3HeaderBytes = 4
	mpeg2Frames    = 576
)

var (
	mpeg1Kilobits = [16]int{1: 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	mpeg2Kilobits = [16]int{1: 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
	mpeg1Rates    = [4]int{44_100, 48_000, 32_000}
	// rateDivisors is by version: MPEG 2.5, none, MPEG 2 and MPEG 1.
	rateDivisors = [4]int{4, 0, 2, 1}
)

// parseMP3Header returns a packet's format and its size, which is 0 if head does not start a packet of layer III.
func parseMP3Header(head []byte) (h mp3Header, size int) {
	if len(head) < mp3HeaderBytes || head[0] != 0xFF || head[1]&0xE6 != 0xE2 {
		return h, 0
	}
	divisor, rate, mono := rateDivisors[head[1]>>3&3], mpeg1Rates[head[2]>>2&3], head[3]>>6 == 3
	kilobits, sideBytes := mpeg2Kilobits[head[2]>>4], [2]int{9, 17}
	h.frames, h.channels = mpeg2Frames, 2
	if divisor == 1 {
		h.frames, kilobits, sideBytes = 1152, mpeg1Kilobits[head[2]>>4], [2]int{17, 32}
	}
	if divisor == 0 || rate == 0 || kilobits == 0 {
		return h, 0
	}
	if mono {
		h.channels = 1
	}
	h.rate, h.sideEnd = rate/divisor, mp3HeaderBytes+sideBytes[h.channels-1]
	return h, int(h.frames)/8*kilobits*1000/h.rate + int(head[2]>>1&1)
}

// mp3Packets reads the whole packets of a file, and passes over the tags, pictures and rubbish around them.
type mp3Packets struct {
	source *bufio.Reader
	// format is that of the first packet, which every other must share.
	format mp3Header
	lost   bool
	unread []byte
}

func newMP3Packets(r *io.SectionReader) *mp3Packets {
	return &mp3Packets{source: bufio.NewReaderSize(fromTheTop(r), 64<<10)}
}

// next returns a packet that is valid until the next call, or io.EOF.
func (p *mp3Packets) next() ([]byte, error) {
	const lookAhead = 4096 // two of the largest packets, and a header
	for {
		ahead, err := p.source.Peek(lookAhead)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, unreadable(err)
		}
		if len(ahead) < mp3HeaderBytes {
			return nil, io.EOF
		}
		header, size := parseMP3Header(ahead)
		if size > 0 && size <= len(ahead) && (p.format.rate == 0 || header == p.format) {
			// Among other bytes a header comes up by chance, but not two in a row.
			if following, more := parseMP3Header(ahead[size:]); !p.lost || more > 0 && following == header {
				p.format, p.lost = header, false
				_, _ = p.source.Discard(size) // they are buffered
				return ahead[:size], nil
			}
		}
		skip := bytes.IndexByte(ahead[1:], 0xFF) + 1
		if p.lost = true; skip == 0 {
			skip = len(ahead)
		}
		_, _ = p.source.Discard(skip)
	}
}

func (p *mp3Packets) Read(to []byte) (n int, err error) {
	if len(p.unread) == 0 {
		p.unread, err = p.next()
	}
	n = copy(to, p.unread)
	p.unread = p.unread[n:]
	return n, err
}
