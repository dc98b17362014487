package live

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
)

// Note is a MIDI note, with times in its clip's beats.
type Note struct {
	// ID is unique within one clip only.
	ID                int
	Pitch             int
	Start, Duration   Beats
	Velocity          float64
	Mute              bool
	Probability       float64
	VelocityDeviation float64
	ReleaseVelocity   float64
}

const fieldsPerNote = 8

// Fields returns all but the id, in the order in which the script packs and digests them.
func (n Note) Fields() [fieldsPerNote]float64 {
	var mute float64
	if n.Mute {
		mute = 1
	}
	return [...]float64{
		float64(n.Pitch), float64(n.Start), float64(n.Duration), n.Velocity, mute, n.Probability, n.VelocityDeviation, n.ReleaseVelocity,
	}
}

// EncodeNotes makes the blob that [DecodeNotes] reads.
func EncodeNotes(notes []Note) json.RawMessage {
	numbers := make([]float64, len(notes), len(notes)*(1+fieldsPerNote))
	for i, note := range notes {
		fields := note.Fields()
		numbers[i] = float64(note.ID)
		numbers = append(numbers, fields[:]...)
	}
	blob := bytes.NewBufferString(`["`)
	run := zlibWriters.Get().(*zlib.Writer)
	defer zlibWriters.Put(run)
	run.Reset(hex.NewEncoder(blob))
	// Writing to memory cannot fail.
	_ = binary.Write(run, binary.LittleEndian, numbers)
	_ = run.Close()
	return append(blob.Bytes(), `"]`...)
}

// A new writer takes a megabyte, and a Set has thousands of clips.
var zlibWriters = sync.Pool{New: func() any { return zlib.NewWriter(io.Discard) }}

// DecodeNotes reads the blob stored under a clip's NotesKey: a JSON list of runs of notes.
func DecodeNotes(blob []byte) ([]Note, error) {
	var runs []string
	if err := json.Unmarshal(blob, &runs); err != nil {
		return nil, fmt.Errorf("decode notes: %w", err)
	}
	var notes []Note
	for _, run := range runs {
		numbers, err := unpackRun(run)
		if err != nil {
			return nil, fmt.Errorf("decode notes: %w", err)
		}
		count := len(numbers) / (1 + fieldsPerNote)
		for i, id := range numbers[:count] {
			v := numbers[count+i*fieldsPerNote:]
			notes = append(notes, Note{int(id), int(v[0]), Beats(v[1]), Beats(v[2]), v[3], v[4] != 0, v[5], v[6], v[7]})
		}
	}
	return notes, nil
}

// unpackRun reads a run, which is the hex of the zlib of little-endian doubles: the notes' ids, then each note's fields.
func unpackRun(run string) ([]float64, error) {
	inflated, err := zlib.NewReader(hex.NewDecoder(strings.NewReader(run)))
	if err != nil {
		return nil, err
	}
	packed, err := io.ReadAll(inflated)
	if err != nil {
		return nil, err
	}
	if len(packed)%(8*(1+fieldsPerNote)) != 0 {
		return nil, errors.New("ids and fields do not pair up")
	}
	numbers := make([]float64, len(packed)/8)
	_, err = binary.Decode(packed, binary.LittleEndian, numbers)
	return numbers, err
}

// Parameter is one of a device's parameters.
type Parameter struct {
	Name string
	Level
	Min, Max  float64
	Quantized bool
	// Choices names the values of a quantized parameter.
	Choices []string
}

func (p *Parameter) row() []any {
	return []any{&p.Name, &p.Value, &p.Automated, &p.Enabled, &p.Display, &p.Min, &p.Max, &p.Quantized, &p.Choices, &p.Overridden}
}

// EncodeParameters makes the blob that [DecodeParameters] reads. Their numbers must be finite.
func EncodeParameters(parameters []Parameter) json.RawMessage {
	rows := make([][]any, len(parameters))
	for i := range parameters {
		rows[i] = parameters[i].row()
	}
	blob, _ := json.Marshal(rows)
	return blob
}

// DecodeParameters reads the blob stored under a device's ParametersKey.
func DecodeParameters(blob []byte) ([]Parameter, error) {
	var rows []json.RawMessage
	if err := json.Unmarshal(blob, &rows); err != nil {
		return nil, fmt.Errorf("decode parameters: %w", err)
	}
	parameters := make([]Parameter, len(rows))
	for i, row := range rows {
		fields := parameters[i].row()
		if err := json.Unmarshal(row, &fields); err != nil {
			return nil, fmt.Errorf("decode parameter %d: %w", i, err)
		}
	}
	return parameters, nil
}
