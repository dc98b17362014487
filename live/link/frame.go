package link

import (
	"crypto/md5" // Live's Python is only known to have MD5, and this guards against damage alone
	"crypto/subtle"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/hypebeast/go-osc/osc"

	"github.com/reprise-live/reprise/live/fault"
)

// These mirror wire.py, which describes the messages.
const (
	partBytes       = 7700
	window          = 8
	maxRequestParts = 64
	maxReplyParts   = 16384
	maxDatagram     = 8000
)

// frame is a message from the script: a part of a reply, or a note.
type frame struct {
	note               bool
	id, kind           string
	index, count       int
	serial             int
	checksum, contents string
}

func checksum(text string) string {
	sum := md5.Sum([]byte(text))
	return hex.EncodeToString(sum[:])
}

// askPackets splits a request into datagrams. JSON text holds no NUL, so it is a valid OSC string.
func askPackets(secret, id, kind, text string) ([][]byte, error) {
	count := max(1, (len(text)+partBytes-1)/partBytes)
	if count > maxRequestParts {
		return nil, fault.New(fault.LimitExceeded, "a request to Live may be %d bytes, and this is %d", maxRequestParts*partBytes, len(text))
	}
	sum := checksum(text)
	packets := make([][]byte, count)
	for i := range packets {
		part := text[i*partBytes : min(len(text), (i+1)*partBytes)]
		packet, err := osc.NewMessage("/reprise/ask", secret, id, kind, int32(i), int32(count), sum, part).MarshalBinary() // at most maxRequestParts
		if err != nil {
			return nil, fmt.Errorf("encode %s: %w", kind, err)
		}
		packets[i] = packet
	}
	return packets, nil
}

func pullPacket(secret, id string, first, count int) ([]byte, error) {
	return osc.NewMessage("/reprise/pull", secret, id, int32(first), int32(count)).MarshalBinary() // at most maxReplyParts
}

// parseFrame returns false for whatever is malformed or lacks the secret.
func parseFrame(packet []byte, secret string) (frame, bool) {
	// Matching the type tags first keeps go-osc away from blobs and bundles, whose sizes it trusts.
	text := string(packet)
	note := strings.HasPrefix(text, "/reprise/note\x00\x00\x00,siss\x00")
	if !note && !strings.HasPrefix(text, "/reprise/reply\x00\x00,sssiiss\x00") || len(packet) > maxDatagram {
		return frame{}, false
	}
	parsed, err := osc.ParsePacket(text)
	message, ok := parsed.(*osc.Message)
	if err != nil || !ok || message == nil {
		return frame{}, false
	}
	var texts []string
	var numbers []int
	for _, argument := range message.Arguments {
		switch value := argument.(type) {
		case string:
			texts = append(texts, value)
		case int32:
			numbers = append(numbers, int(value))
		}
	}
	if len(texts) == 0 || subtle.ConstantTimeCompare([]byte(texts[0]), []byte(secret)) != 1 {
		return frame{}, false
	}
	if note && len(texts) == 3 && len(numbers) == 1 {
		return frame{note: true, serial: numbers[0], kind: texts[1], contents: texts[2]}, true
	}
	if note || len(texts) != 5 || len(numbers) != 2 {
		return frame{}, false
	}
	f := frame{id: texts[1], kind: texts[2], index: numbers[0], count: numbers[1], checksum: texts[3], contents: texts[4]}
	return f, 0 <= f.index && f.index < f.count && f.count <= maxReplyParts
}

// assembly gathers the parts of one reply.
type assembly struct {
	checksum string
	parts    []string
	have     int
	// asked is how many parts, from the first, have been sent or pulled.
	asked int
}

// add takes a part and returns the reply once it is whole and sound.
func (a *assembly) add(f frame) (string, bool) {
	if f.checksum != a.checksum || f.count != len(a.parts) {
		// The script let its frozen copy go and read again.
		*a = assembly{checksum: f.checksum, parts: make([]string, f.count), asked: window}
	}
	if a.parts[f.index] == "" && f.contents != "" {
		a.parts[f.index] = f.contents
		a.have++
	}
	if a.have < len(a.parts) {
		return "", false
	}
	text := strings.Join(a.parts, "")
	if checksum(text) != a.checksum {
		*a = assembly{}
		return "", false
	}
	return text, true
}

// gaps returns the starts of up to n windows that cover the first missing parts.
func (a *assembly) gaps(n int) []int {
	var starts []int
	for i := 0; i < len(a.parts) && len(starts) < n; i++ {
		if a.parts[i] == "" {
			starts = append(starts, i)
			i += window - 1
		}
	}
	return starts
}
