package audio

import (
	"errors"
	"io"

	"github.com/mewkiz/flac"
)

// readFLAC decodes the file once to count its frames, since nothing else shows how many are present.
func readFLAC(r *io.SectionReader) (layout, error) {
	l := layout{format: Format{Container: FLAC}}
	open := func() (*flac.Stream, error) { return flac.New(fromTheTop(r)) }
	stream, err := safely(open)
	if errors.Is(err, io.EOF) {
		return l, damaged("the FLAC header is cut short")
	} else if err != nil {
		return l, err
	}
	info := stream.Info
	width := max(2, (int(info.BitsPerSample)+7)/8)
	if err := l.describe(encoding{width: width}, int(info.BitsPerSample), int(info.NChannels), float64(info.SampleRate)); err != nil {
		return l, err
	}
	l.format.Codec = "flac"
	most := int64(maxCompressedSeconds) * int64(info.SampleRate)
	if info.NSamples > uint64(most) {
		return l, tooLong(FLAC)
	}
	for next := flacBlocks(stream, width); ; {
		block, err := safely(next)
		if err != nil {
			break // the audio ends at the first frame that cannot be read
		}
		if l.format.Frames += int64(len(block) / l.frameBytes()); l.format.Frames > most {
			return l, tooLong(FLAC)
		}
	}
	if l.format.Frames == 0 && info.NSamples > 0 {
		return l, damaged("no FLAC frame can be decoded")
	}
	l.format.Recovered = uint64(l.format.Frames) != info.NSamples
	l.samples = &decoded{start: func() (nextBlock, error) {
		stream, err := open()
		return flacBlocks(stream, width), err
	}}
	return l, nil
}

// flacBlocks interleaves each frame, with its samples in the high bits of so many bytes.
func flacBlocks(stream *flac.Stream, width int) nextBlock {
	var block []byte
	return func() ([]byte, error) {
		frame, err := stream.Next()
		if err != nil {
			return nil, err
		}
		info := stream.Info
		if frame.BitsPerSample == 0 { // which stands for the stream's
			frame.BitsPerSample = info.BitsPerSample
		}
		if frame.Channels.Count() != int(info.NChannels) || frame.BitsPerSample != info.BitsPerSample {
			return nil, damaged("a FLAC frame is not in the file's format")
		}
		if err := frame.Parse(); err != nil {
			return nil, err
		}
		block = block[:0]
		for i := range int(frame.BlockSize) {
			for _, channel := range frame.Subframes {
				sample := channel.Samples[i] << (8*width - int(info.BitsPerSample))
				for b := range width {
					block = append(block, byte(sample>>(8*b)&0xFF))
				}
			}
		}
		return block, nil
	}
}
