package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"

	"github.com/hajimehoshi/go-mp3"
)

// decoderDelay is how many frames of silence every MP3 decoder puts ahead of the audio.
const decoderDelay = 529

// gapless is what an encoder's first frame, which holds no audio, says of the rest.
type gapless struct {
	// packets counts the MP3 frames that follow, or is 0 if it does not say.
	packets int64
	// delay and padding are the frames that were added at each end.
	delay, padding int64
}

// readMP3 counts the frames without decoding them, and leaves out the silence that the encoder says it added.
func readMP3(r *io.SectionReader) (layout, error) {
	l := layout{format: Format{Container: MP3}}
	packets := newMP3Packets(r)
	first, err := packets.next()
	if errors.Is(err, io.EOF) {
		return l, damaged("it holds no whole MP3 frame")
	} else if err != nil {
		return l, err
	}
	header := packets.format
	if header.rate < 16_000 {
		return l, unsupported("MP3 at %d Hz (MPEG 2.5)", header.rate)
	}
	if err := l.describe(encoding{width: 2}, 16, header.channels, float64(header.rate)); err != nil {
		return l, err
	}
	added, hasInfo := parseGapless(first, header)
	count := int64(0)
	for packet := first; err == nil; packet, err = packets.next() {
		if count++; decoderCutsShort(packet, header) {
			return l, unsupported("MP3 at %d Hz and this constant bit rate", header.rate)
		}
	}
	if !errors.Is(err, io.EOF) {
		return l, err
	}
	if hasInfo {
		count--
	}
	if l.format.Recovered = added.packets != 0 && added.packets != count; l.format.Recovered {
		added.padding = 0
	}
	l.format.Codec, l.format.Frames = "mp3", max(0, count*header.frames-added.delay-added.padding)
	if l.format.Seconds() > maxCompressedSeconds {
		return l, tooLong(MP3)
	}
	l.offset = added.delay * int64(l.frameBytes())
	l.samples = &decoded{start: func() (nextBlock, error) { return mp3Blocks(r, header, hasInfo) }}
	return l, nil
}

// decoderCutsShort reports whether the decoder would lose a packet's last byte, and so make noise of those that follow.
// It sizes an MPEG 2 packet by halving, padding and all, which goes wrong at 22,050 Hz for about half of the bit rates.
func decoderCutsShort(packet []byte, header mp3Header) bool {
	padding := int(packet[2] >> 1 & 1)
	return header.frames == mpeg2Frames && (2*mpeg2Frames/8*mpeg2Kilobits[packet[2]>>4]*1000/header.rate+padding)/2 != len(packet)
}

// parseGapless reads a Xing or Info frame, with the delay and padding that LAME and ffmpeg add to it.
func parseGapless(packet []byte, header mp3Header) (added gapless, found bool) {
	const hasCount, hasTable, encoderBytes = 1, 4, 21
	tag := packet[min(header.sideEnd, len(packet)):]
	if len(tag) < 12 || !bytes.HasPrefix(tag, []byte("Xing")) && !bytes.HasPrefix(tag, []byte("Info")) {
		return added, false
	}
	flags := tag[7] & 0x0F
	if flags&hasCount != 0 {
		added.packets = int64(binary.BigEndian.Uint32(tag[8:]))
	}
	encoder := 8 + 4*bits.OnesCount8(flags)
	if flags&hasTable != 0 {
		encoder += 96
	}
	if at := encoder + encoderBytes; at+3 <= len(tag) && tag[encoder] == 'L' {
		added.delay = (int64(tag[at])<<4 | int64(tag[at+1]>>4)) + decoderDelay
		added.padding = max(0, (int64(tag[at+1]&0x0F)<<8|int64(tag[at+2]))-decoderDelay)
	}
	return added, true
}

// mp3Blocks decodes to 16 bits. The decoder gives mono twice, which would measure 3 dB loud.
func mp3Blocks(r *io.SectionReader, header mp3Header, skipFirst bool) (nextBlock, error) {
	packets := newMP3Packets(r)
	if skipFirst {
		if _, err := packets.next(); err != nil {
			return nil, err
		}
	}
	decoder, err := mp3.NewDecoder(packets)
	if err != nil {
		return nil, err
	}
	stereo := make([]byte, 4*header.frames)
	return func() ([]byte, error) {
		if _, err := io.ReadFull(decoder, stereo); err != nil {
			return nil, err
		}
		if header.channels == 2 {
			return stereo, nil
		}
		for i := range header.frames {
			copy(stereo[2*i:2*i+2], stereo[4*i:])
		}
		return stereo[:2*header.frames], nil
	}, nil
}
