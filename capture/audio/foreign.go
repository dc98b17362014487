package audio

import (
	"bytes"
	"strings"
)

// signatures name other formats by their first bytes; the first match wins.
var signatures = []struct {
	at          int
	magic, name string
}{
	{0, "ID3", "MP3 cut short inside its tag"},
	{28, "OpusHead", "Ogg Opus"},
	{28, "\x01vorbis", "Ogg Vorbis"},
	{0, "OggS", "Ogg"},
	{4, "ftyp", "M4A/MP4"},
	{0, "caff", "CAF (Core Audio Format)"},
	{0, "riff\x2E\x91", "Wave64"},
	{0, "RIFX", "big-endian WAV (RIFX)"},
	{0, "wvpk", "WavPack"},
	{0, "MAC ", "Monkey's Audio"},
	{0, ".snd", "Sun AU"},
	{0, "DSD ", "DSD"},
	{0, "FRM8", "DSD"},
	{0, "CAT ", "REX"},
	{0, "MThd", "MIDI"},
	{8, "AVI ", "AVI"},
	{0, "\x1A\x45\xDF\xA3", "Matroska/WebM"},
	{0, "\x30\x26\xB2\x75", "WMA"},
	{0, "\x0B\x77", "AC-3"},
	{0, "\x1F\x8B", "gzip data, such as a Live Set"},
	{0, "PK\x03\x04", "ZIP archive"},
}

// identify explains why a file that starts with head cannot be read.
func identify(head []byte) error {
	for _, s := range signatures {
		if len(head) > s.at && bytes.HasPrefix(head[s.at:], []byte(s.magic)) {
			return &UnsupportedError{Format: s.name}
		}
	}
	switch {
	case len(head) == 0:
		return damaged("the file is empty")
	case len(bytes.Trim(head, "\x00")) == 0:
		return damaged("the header has not been written")
	case len(head) < formHeaderBytes && opensForm(head):
		return damaged("the header is cut short")
	case len(head) > 1 && head[0] == 0xFF && head[1]&0xF6 == 0xF0:
		return unsupported("AAC")
	case len(head) > 1 && head[0] == 0xFF && head[1]&0xE6 == 0xE2:
		return unsupported("MP3 of a free or unknown bit rate")
	case len(head) > 1 && head[0] == 0xFF && head[1]&0xE6 == 0xE4:
		return unsupported("MP2")
	}
	return unsupported("unknown format starting with %+q", head[:min(4, len(head))])
}

func opensForm(head []byte) bool {
	start := string(head[:min(4, len(head))])
	return start == "RIFF"[:len(start)] || start == "RF64"[:len(start)] || start == "FORM"[:len(start)]
}

var wavCodecs = map[uint16]string{
	0x0002: "Microsoft ADPCM", 0x0006: "A-law", 0x0007: "mu-law", 0x0011: "IMA ADPCM",
	0x0031: "GSM", 0x0050: "MP2", 0x0055: "MP3", 0x00FF: "AAC", 0x2000: "AC-3", 0xF1AC: "FLAC",
}

func unsupportedWAV(tag uint16) error {
	if name, ok := wavCodecs[tag]; ok {
		return unsupported("%s WAV", name)
	}
	return unsupported("WAV with codec 0x%04X", tag)
}

var aifcCodecs = map[string]string{
	"able": "Ableton protected pack", "ima4": "IMA ADPCM", "alaw": "A-law", "ulaw": "mu-law",
	"mac3": "MACE", "mac6": "MACE", "gsm": "GSM",
}

func unsupportedAIFC(compression string) error {
	if name, ok := aifcCodecs[strings.ToLower(strings.TrimSpace(compression))]; ok {
		return unsupported("%s AIFF-C", name)
	}
	return unsupported("AIFF-C with codec %+q", compression)
}
