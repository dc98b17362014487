package link

import (
	"context"
	"fmt"
)

// Format returns Live's text for raw values of a device's named parameter, or of a track's fader.
// The script refuses for a plug-in, a Max device, or a rack that holds one.
func (c *Conn) Format(ctx context.Context, of, parameter string, values []float64) ([]string, error) {
	var answer struct{ Texts []string }
	if err := c.read(ctx, "format", map[string]any{"of": of, "parameter": parameter, "values": values}, &answer); err != nil {
		return nil, err
	}
	if len(answer.Texts) != len(values) {
		return nil, fmt.Errorf("format %d values: got %d texts", len(values), len(answer.Texts))
	}
	return answer.Texts, nil
}
