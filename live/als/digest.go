package als

import (
	"bytes"
	"crypto/md5"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"math"
	"strconv"

	"github.com/reprise-live/reprise/live"
)

// digester makes one digest after another. They only tell values apart, as the script's do.
type digester struct {
	sum     hash.Hash
	pending []byte
}

func newDigester() *digester { return &digester{sum: md5.New()} }

func (d *digester) flushIfFull() {
	const full = 32 << 10
	if len(d.pending) >= full {
		d.sum.Write(d.pending)
		d.pending = d.pending[:0]
	}
}

func (d *digester) done() live.Digest {
	d.sum.Write(d.pending)
	digest := hex.EncodeToString(d.sum.Sum(d.pending[:0]))
	d.sum.Reset()
	d.pending = d.pending[:0]
	return live.Digest(digest)
}

func (d *digester) text(text string) {
	d.pending = append(append(d.pending, text...), 0)
	d.flushIfFull()
}

func (d *digester) numbers(numbers ...float64) {
	for _, number := range numbers {
		d.pending = binary.LittleEndian.AppendUint64(d.pending, math.Float64bits(number))
	}
	d.flushIfFull()
}

// longestNumber is more than the digits that Live writes of any number.
const longestNumber = 32

// value leaves out white space, and the last bits of a number, which move from save to save.
func (d *digester) value(value raw) {
	if len(value) <= longestNumber && bytes.IndexByte(value, '.') >= 0 {
		if number, err := strconv.ParseFloat(string(value), 64); err == nil {
			const droppedBits = 34
			number = math.Float64frombits((math.Float64bits(number) + 1<<(droppedBits-1)) >> droppedBits << droppedBits)
			if number == math.Trunc(number) {
				d.pending = strconv.AppendInt(d.pending, int64(number), 10)
			} else {
				d.numbers(number)
			}
			value = nil
		}
	}
	for word := range bytes.FieldsSeq(value) {
		d.pending = append(d.pending, word...)
		d.flushIfFull()
	}
	d.text("")
}

// element adds all that is content in an element.
func (d *digester) element(e element) {
	if !e.exists() || e.isNoise() {
		return
	}
	d.text(e.tag())
	switch e.tag() {
	case "FileRef":
		d.text(live.FileName(filePath(e)))
		return
	case "Target":
		d.text(withoutTrackNumber(e.value().String()))
		return
	}
	d.value(e.value())
	for name, value := range e.attributes() {
		if string(name) == "Time" {
			// A time needs the same precision however late it is.
			d.numbers(math.Round(value.number(0)*1e5) + 0)
		} else if isContent(name) {
			d.text(string(name))
			d.value(value)
		}
	}
	for child := range e.children() {
		d.element(child)
	}
	d.text("/")
}

func (e element) isNoise() bool {
	return e.names[e.node().name].role != content && !e.node().isParameter
}
