package audio

import (
	"encoding/binary"
	"math"
)

// soundHeaderBytes is the offset and block size that open a sound chunk.
const soundHeaderBytes = 8

func readAIFF(f form, container Container, head []byte) (layout, error) {
	l := layout{format: Format{Container: container}, samples: f}
	claim := claim{formBytes: int64(f.order.Uint32(head[4:]))}
	var counted, blockBytes int64
	err := f.walk(func(c *chunk) (bool, error) {
		switch {
		case c.id == "COMM":
			body, err := f.body(c, 18)
			if err != nil {
				return false, err
			}
			counted = int64(f.order.Uint32(body[2:]))
			if err := l.describeAIFF(body); err != nil {
				return false, err
			}
		case c.id == "SSND" && l.offset == 0:
			// The fields are there even while the chunk's size is still zero.
			body, err := f.body(&chunk{id: c.id, offset: c.offset, size: soundHeaderBytes}, soundHeaderBytes)
			if err != nil {
				return false, err
			}
			skip := soundHeaderBytes + int64(f.order.Uint32(body))
			blockBytes = int64(f.order.Uint32(body[4:]))
			l.offset, claim.audioBytes = c.offset+skip, max(c.size-skip, 0)
		}
		return l.offset != 0 && l.format.Channels != 0, nil
	})
	if err != nil {
		return l, err
	}
	if l.offset == 0 && l.format.Channels != 0 && counted == 0 && claim.formBytes+chunkHeaderBytes == f.Size() {
		return l, nil // A finished AIFF with no frames needs no sound chunk.
	}
	if err := l.measure(f, claim); err != nil {
		return l, err
	}
	// The frame count may fall short of the chunk only by the padding of the last block.
	if spare := (l.format.Frames - counted) * int64(l.frameBytes()); spare > 0 && spare < blockBytes && counted > 0 {
		l.format.Frames = counted
	} else if spare != 0 {
		l.format.Recovered = true
	}
	return l, nil
}

func (l *layout) describeAIFF(body []byte) error {
	be := binary.BigEndian
	channels, bits := int(be.Uint16(body)), int(be.Uint16(body[6:]))
	compression := "NONE"
	if l.format.Container == AIFC && len(body) >= 22 {
		compression = string(body[18:22])
	}
	e := encoding{bigEndian: true}
	switch compression {
	case "NONE", "twos":
	case "sowt":
		e.bigEndian = false
	case "raw ":
		e.unsigned, bits = true, 8
	case "in24":
		bits = 24
	case "in32":
		bits = 32
	case "fl32", "FL32":
		e.float, bits = true, 32
	case "fl64", "FL64":
		e.float, bits = true, 64
	default:
		return unsupportedAIFC(compression)
	}
	e.width = (bits + 7) / 8
	return l.describe(e, bits, channels, math.Round(extendedFloat(body[8:18])))
}

// extendedFloat reads the 80-bit number in which AIFF gives its sample rate.
func extendedFloat(b []byte) float64 {
	const bias, fractionBits = 16383, 63
	exponent := int(binary.BigEndian.Uint16(b) & 0x7FFF)
	value := math.Ldexp(float64(binary.BigEndian.Uint64(b[2:])), exponent-bias-fractionBits)
	if b[0]&0x80 != 0 {
		return -value
	}
	return value
}
