package audio

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
)

// copyBytes is about how much is read and written at a time.
const copyBytes = 256 << 10

// CopyWAV writes a window to w as a finished WAV file with the same samples, depth and rate, and no
// metadata. Beyond 4 GiB it is RF64. An error from w is wrapped and is never an [ErrUnreadable].
func (f *File) CopyWAV(ctx context.Context, w io.Writer, window Window) error {
	if err := f.format.check(window); err != nil {
		return err
	}
	if err := write(ctx, w, f.wavHeader(window.Frames)); err != nil {
		return err
	}
	size := int64(f.frameBytes())
	block := min(window.Frames, copyBytes/size)
	buf := make([]byte, block*size)
	for done := int64(0); done < window.Frames; done += block {
		raw, err := f.readFrames(buf[:min(block, window.Frames-done)*size], window.Start+done)
		if err != nil {
			return err
		}
		f.encoding.toWAV(raw)
		if err := write(ctx, w, raw); err != nil {
			return err
		}
	}
	return f.pad(ctx, w, window.Frames)
}

// pad ends a WAV of so many frames with the byte that an odd length needs.
func (l *layout) pad(ctx context.Context, w io.Writer, frames int64) error {
	if frames*int64(l.frameBytes())%2 == 0 {
		return nil
	}
	return write(ctx, w, []byte{0})
}

func write(ctx context.Context, w io.Writer, b []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if _, err := w.Write(b); err != nil {
		return fmt.Errorf("write WAV: %w", err)
	}
	return nil
}

// wavHeader is everything that precedes the samples in a WAV of so many frames in this layout.
func (l *layout) wavHeader(frames int64) []byte {
	le := binary.LittleEndian
	audioBytes := frames * int64(l.frameBytes())
	chunks := appendChunk(nil, "fmt ", l.wavFormat())
	if l.encoding.float {
		chunks = appendChunk(chunks, "fact", le.AppendUint32(nil, uint32(min(frames, unknownSize))))
	}
	formBytes := int64(len("WAVE")+len(chunks)+chunkHeaderBytes) + audioBytes + audioBytes%2
	magic := "RIFF"
	if formBytes >= unknownSize {
		const sizesBytes = 28
		sizes := make([]byte, sizesBytes)
		le.PutUint64(sizes, uint64(formBytes+chunkHeaderBytes+sizesBytes))
		le.PutUint64(sizes[8:], uint64(audioBytes))
		le.PutUint64(sizes[16:], uint64(frames))
		chunks = append(appendChunk(nil, "ds64", sizes), chunks...)
		magic, formBytes, audioBytes = "RF64", unknownSize, unknownSize
	}
	header := append(le.AppendUint32([]byte(magic), uint32(formBytes)), "WAVE"...)
	header = append(append(header, chunks...), "data"...)
	return le.AppendUint32(header, uint32(audioBytes))
}

// wavFormat is extensible only where a plain header would lose something, since more programs
// read the plain one.
func (l *layout) wavFormat() []byte {
	le := binary.LittleEndian
	tag, bits := uint16(tagPCM), 8*l.encoding.width
	if l.encoding.float {
		tag = tagFloat
	}
	body := make([]byte, 16, 40)
	le.PutUint16(body, tag)
	le.PutUint16(body[2:], uint16(l.format.Channels))
	le.PutUint32(body[4:], uint32(l.format.SampleRate))
	le.PutUint32(body[8:], uint32(l.format.SampleRate*l.frameBytes()))
	le.PutUint16(body[12:], uint16(l.frameBytes()))
	le.PutUint16(body[14:], uint16(bits))
	switch {
	case l.format.Channels > 2 || l.format.BitDepth != bits:
		le.PutUint16(body, tagExtensible)
		body = le.AppendUint16(le.AppendUint16(body, 22), uint16(l.format.BitDepth))
		return append(le.AppendUint16(le.AppendUint32(body, l.speakers), tag), guidSuffix...)
	case l.encoding.float:
		return le.AppendUint16(body, 0)
	}
	return body
}

func appendChunk(to []byte, id string, body []byte) []byte {
	to = binary.LittleEndian.AppendUint32(append(to, id...), uint32(len(body)))
	return append(to, body...)
}
