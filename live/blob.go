package live

import (
	"encoding/json"
	"errors"
	"fmt"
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

// DecodeNotes reads the blob stored under a clip's NotesKey: runs of ids, each with its notes' fields.
func DecodeNotes(blob []byte) ([]Note, error) {
	var runs [][2][]float64
	if err := json.Unmarshal(blob, &runs); err != nil {
		return nil, fmt.Errorf("decode notes: %w", err)
	}
	var notes []Note
	for _, run := range runs {
		ids, values := run[0], run[1]
		if len(values) != fieldsPerNote*len(ids) {
			return nil, errors.New("decode notes: ids and fields do not pair up")
		}
		for i, id := range ids {
			v := values[i*fieldsPerNote:]
			notes = append(notes, Note{int(id), int(v[0]), Beats(v[1]), Beats(v[2]), v[3], v[4] != 0, v[5], v[6], v[7]})
		}
	}
	return notes, nil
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

// DecodeParameters reads the blob stored under a device's ParametersKey.
func DecodeParameters(blob []byte) ([]Parameter, error) {
	var rows []json.RawMessage
	if err := json.Unmarshal(blob, &rows); err != nil {
		return nil, fmt.Errorf("decode parameters: %w", err)
	}
	parameters := make([]Parameter, len(rows))
	for i, row := range rows {
		p := &parameters[i]
		fields := []any{&p.Name, &p.Value, &p.Display, &p.Min, &p.Max, &p.Automated, &p.Enabled, &p.Quantized, &p.Choices}
		if err := json.Unmarshal(row, &fields); err != nil {
			return nil, fmt.Errorf("decode parameter %d: %w", i, err)
		}
	}
	return parameters, nil
}
