package audio

import (
	"bytes"
	"math"
	"slices"
)

// claim is what a header says about sizes.
type claim struct {
	formBytes  int64
	audioBytes int64
}

// measure settles how many frames the file holds, trusting the header only as far as the bytes
// bear it out.
func (l *layout) measure(f form, c claim) error {
	switch {
	case l.format.Channels == 0:
		return damaged("the %s header has no format chunk", l.format.Container)
	case l.offset == 0 || l.offset > f.Size():
		return damaged("the %s header leads to no audio", l.format.Container)
	}
	present, length := f.Size()-l.offset, c.audioBytes
	formEnd, audioEnd := chunkHeaderBytes+c.formBytes, l.offset+length
	// Some writers count the form a few bytes short, which is no sign of a crash.
	formUnfinished := c.formBytes == 0 || c.formBytes == unknownSize || formEnd+chunkHeaderBytes < audioEnd

	takeAll := length > present || length == unknownSize
	// A form that reaches past its audio was finished, and vouches that the rest is something else.
	vouched := length > 0 && !formUnfinished && formEnd >= audioEnd+chunkHeaderBytes
	if !takeAll && !vouched && length < present {
		var err error
		if takeAll, err = l.audioFollows(f, length); err != nil {
			return err
		}
	}
	if takeAll {
		length = present
	}
	l.format.Frames = length / int64(l.frameBytes())
	l.format.Recovered = takeAll || formUnfinished
	return nil
}

// audioFollows tells a size that went stale while recording carried on from a right size that is
// followed by tags, padding or rubbish.
func (l *layout) audioFollows(f form, length int64) (bool, error) {
	end := l.offset + length
	next, err := readUpTo(f, end, chunkHeaderBytes+1)
	if err != nil {
		return false, err
	}
	if f.startsChunk(next, end) || length%2 == 1 && len(next) > 0 && f.startsChunk(next[1:], end+1) {
		return false, nil
	}
	if length == 0 {
		return true, nil
	}
	if length%int64(l.frameBytes()) != 0 {
		return false, nil
	}
	return l.soundContinues(f, end)
}

func (f form) startsChunk(head []byte, at int64) bool {
	if knownChunk(head) || bytes.HasPrefix(head, []byte("ID3")) || bytes.HasPrefix(head, []byte("TAG")) {
		return true
	}
	return len(head) >= chunkHeaderBytes &&
		!slices.ContainsFunc(head[:4], func(b byte) bool { return b < ' ' || b > '~' }) &&
		at+chunkHeaderBytes+int64(f.order.Uint32(head[4:])) <= f.Size()
}

var knownChunks = []string{
	"fmt ", "data", "fact", "LIST", "JUNK", "PAD ", "bext", "iXML", "cue ", "smpl", "acid", "id3 ",
	"COMM", "SSND", "MARK", "INST", "NAME", "ANNO", "APPL", "ID3 ", "APET",
}

func knownChunk(head []byte) bool {
	return len(head) >= 4 && slices.Contains(knownChunks, string(head[:4]))
}

const (
	probeFrames    = 2048
	minProbeFrames = 32
	// Random bytes step by 2/3 of full scale from sample to sample and text sits far from zero.
	// Music does neither, unless it was already doing so.
	maxMusicalStep  = 0.35
	maxMusicalDrift = 0.3
)

// soundContinues judges the first bytes after end that are not mere filling.
func (l *layout) soundContinues(f form, end int64) (bool, error) {
	size := l.frameBytes()
	from := max(l.offset, end-int64(probeFrames*size))
	before, err := readUpTo(f, from, int(end-from))
	if err != nil {
		return false, err
	}
	stepBefore, meanBefore := l.texture(before)
	for at := end; ; at += int64(probeFrames * size) {
		after, err := readUpTo(f, at, probeFrames*size)
		if err != nil || len(after) < minProbeFrames*size {
			return false, err
		}
		if bytes.Equal(after[size:], after[:len(after)-size]) {
			continue
		}
		step, mean := l.texture(after)
		return step <= max(maxMusicalStep, 1.25*stepBefore) && math.Abs(mean-meanBefore) <= maxMusicalDrift, nil
	}
}

// texture gives the mean step between neighbouring samples and the mean sample.
func (l *layout) texture(raw []byte) (step, mean float64) {
	planes := newPlanes(l.format.Channels, len(raw)/l.frameBytes())
	l.encoding.decode(planes, raw)
	for _, plane := range planes {
		for i := 1; i < len(plane); i++ {
			step += math.Abs(plane[i] - plane[i-1])
			mean += plane[i]
		}
	}
	samples := float64(max(1, len(raw)/l.encoding.width))
	return step / samples, mean / samples
}
