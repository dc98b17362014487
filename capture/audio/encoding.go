package audio

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// encoding is how one sample is stored.
type encoding struct {
	width     int // bytes
	float     bool
	bigEndian bool
	unsigned  bool // only with a width of 1
	lowBytes  bool // 24 bits in the low three bytes of four, little-endian
}

func (e encoding) name() string {
	kind, order := "s", "le"
	if e.float {
		kind = "f"
	} else if e.unsigned {
		kind = "u"
	}
	if e.width == 1 {
		order = ""
	} else if e.bigEndian {
		order = "be"
	}
	return fmt.Sprintf("pcm_%s%d%s", kind, 8*e.width, order)
}

// toWAV rewrites whole samples in place as WAV stores them: little-endian, in the high bytes, and unsigned at 8 bits.
func (e encoding) toWAV(raw []byte) {
	switch {
	case e.width == 1 && !e.unsigned:
		for i := range raw {
			raw[i] ^= 0x80
		}
	case e.lowBytes:
		for at := 0; at+e.width <= len(raw); at += e.width {
			binary.LittleEndian.PutUint32(raw[at:], binary.LittleEndian.Uint32(raw[at:])<<8)
		}
	case e.width > 1 && e.bigEndian:
		for at := 0; at+e.width <= len(raw); at += e.width {
			slices.Reverse(raw[at : at+e.width])
		}
	}
}

// planes holds a block of audio as one slice for each channel, with full scale at 1.
type planes [][]float64

func newPlanes(channels, frames int) planes {
	p := make(planes, channels)
	for c := range p {
		p[c] = make([]float64, frames)
	}
	return p
}

// blockFrames is how many frames are handled at a time: few enough to stay in the CPU's cache.
func blockFrames(channels int, total int64) int {
	return int(min(total, int64(max(1024, 32768/channels))))
}

// decode resizes p to the whole frames in raw and fills it, using raw as scratch space. Float
// samples that are not usable numbers become silence, and their count is returned.
func (e encoding) decode(p planes, raw []byte) (invalid int64) {
	stride := e.width * len(p)
	frames := len(raw) / stride
	e.toWAV(raw)
	le := binary.LittleEndian
	for c := range p {
		p[c] = p[c][:frames]
		out, at := p[c], c*e.width
		switch {
		case e.float:
			invalid += decodeFloats(out, raw, at, stride, e.width)
		case e.width == 1:
			for i := range out {
				out[i] = float64(int(raw[at+i*stride])-128) / (1 << 7)
			}
		case e.width == 2:
			for i := range out {
				out[i] = float64(int16(le.Uint16(raw[at+i*stride:]))) / (1 << 15)
			}
		case e.width == 3:
			for i := range out {
				b := raw[at : at+3 : at+3]
				out[i] = float64(int32(le.Uint16(b))|int32(int8(b[2]))<<16) / (1 << 23)
				at += stride
			}
		default:
			for i := range out {
				out[i] = float64(int32(le.Uint32(raw[at+i*stride:]))) / (1 << 31)
			}
		}
	}
	return invalid
}

// decodeFloats keeps to the range of a 32-bit float, so that no later square overflows or turns
// into a slow denormal.
func decodeFloats(out []float64, raw []byte, at, stride, width int) (invalid int64) {
	for i := range out {
		var v float64
		if width == 4 {
			v = float64(math.Float32frombits(binary.LittleEndian.Uint32(raw[at+i*stride:])))
		} else {
			v = math.Float64frombits(binary.LittleEndian.Uint64(raw[at+i*stride:]))
		}
		if size := math.Abs(v); math.IsNaN(v) || size > math.MaxFloat32 {
			v = 0
			invalid++
		} else if size < math.SmallestNonzeroFloat32 {
			v = math.Copysign(0, v)
		}
		out[i] = v
	}
	return invalid
}
