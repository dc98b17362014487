package audio

import "encoding/binary"

const (
	tagPCM        = 0x0001
	tagFloat      = 0x0003
	tagExtensible = 0xFFFE
	// An extensible header's GUID is a format tag followed by one of these.
	guidSuffix          = "\x00\x00\x00\x00\x10\x00\x80\x00\x00\xAA\x00\x38\x9B\x71"
	ambisonicGUIDSuffix = "\x00\x00\x21\x07\xD3\x11\x86\x44\xC8\xC1\xCA\x00\x00\x00"
	// maxSize keeps sums of 64-bit sizes from overflowing.
	maxSize = 1 << 60
)

func readWAV(f form, container Container, head []byte) (layout, error) {
	l := layout{format: Format{Container: container}, samples: f}
	claim := claim{formBytes: int64(f.order.Uint32(head[4:]))}
	longDataBytes, extensible := int64(unknownSize), false
	err := f.walk(func(c *chunk) (bool, error) {
		switch {
		case c.id == "ds64" && container == RF64:
			body, err := f.body(c, 16)
			if err != nil {
				return false, err
			}
			claim.formBytes = int64(min(f.order.Uint64(body), maxSize))
			longDataBytes = int64(min(f.order.Uint64(body[8:]), maxSize))
		case c.id == "fmt ":
			body, err := f.body(c, 16)
			if err != nil {
				return false, err
			}
			extensible = f.order.Uint16(body) == tagExtensible
			if err := l.describeWAV(body); err != nil {
				return false, err
			}
		case c.id == "data" && l.offset == 0:
			if c.size == unknownSize {
				c.size = longDataBytes
			}
			l.offset, claim.audioBytes = c.offset, c.size
		}
		return l.offset != 0 && l.format.Channels != 0, nil
	})
	if err != nil {
		return l, err
	}
	if err = l.measure(f, claim); err == nil && l.encoding.width == 4 && l.format.BitDepth == 24 {
		l.encoding.lowBytes, err = l.keepsSamplesLow(extensible)
	}
	return l, err
}

// keepsSamplesLow tells which three of its four bytes a 24-bit sample is in. The standard says the high ones, but ALSA's
// recorder uses the low ones, under a plain header. Only the audio shows it: the spare byte is zero, or repeats the sign.
func (l *layout) keepsSamplesLow(extensible bool) (bool, error) {
	lowByteUsed, topAlwaysZero, topAlwaysSign := false, true, true
	for at, end := l.offset, l.offset+l.format.Frames*int64(l.frameBytes()); at < end; at += copyBytes {
		block, err := readUpTo(l.samples, at, int(min(copyBytes, end-at)))
		if err != nil {
			return false, err
		}
		for ; len(block) >= 4; block = block[4:] {
			lowByteUsed = lowByteUsed || block[0] != 0
			topAlwaysZero = topAlwaysZero && block[3] == 0
			topAlwaysSign = topAlwaysSign && block[3] == (block[2]>>7)*0xFF
		}
		if !topAlwaysZero && !topAlwaysSign {
			return false, nil
		}
	}
	return lowByteUsed || !extensible, nil
}

func (l *layout) describeWAV(body []byte) error {
	le := binary.LittleEndian
	tag, channels, rate := le.Uint16(body), int(le.Uint16(body[2:])), le.Uint32(body[4:])
	frameBytes, bits := int(le.Uint16(body[12:])), int(le.Uint16(body[14:]))
	width := (bits + 7) / 8
	if tag == tagExtensible {
		if len(body) < 40 {
			return damaged("the extensible format chunk is cut short")
		}
		if suffix := string(body[26:40]); suffix != guidSuffix && suffix != ambisonicGUIDSuffix {
			return unsupported("extensible WAV with codec %X", body[24:40])
		}
		tag, l.speakers = le.Uint16(body[24:]), le.Uint32(body[20:])
		if valid := int(le.Uint16(body[18:])); tag == tagPCM && valid > 0 && valid < bits {
			bits = valid
		}
	}
	if tag != tagPCM && tag != tagFloat {
		return unsupportedWAV(tag)
	}
	// A plain header shows 24 bits kept in four bytes only by its frame size.
	if tag == tagPCM && width == 3 && frameBytes == 4*channels {
		width = 4
	}
	return l.describe(encoding{width: width, float: tag == tagFloat, unsigned: width == 1}, bits, channels, float64(rate))
}
