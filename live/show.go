package live

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
)

// Show returns a value of the fact as Live shows it, as nearly as that is known without asking Live.
func (n Property) Show(value Value) string {
	decoded, _ := As[any](value)
	switch decoded := decoded.(type) {
	case string:
		return decoded
	case bool:
		if decoded {
			return "on"
		}
		return "off"
	case float64:
		if show := n.traits().show; show != nil {
			return show(decoded)
		}
		return strconv.FormatFloat(decoded, 'g', -1, 32)
	}
	return string(value.RawMessage)
}

// inSentence sets a shown value off from the words around it, if it is the user's own text.
func (n Property) inSentence(shown string) string {
	if n == FactName {
		return Quote(shown)
	}
	return shown
}

func showMonitoring(position float64) string { return Monitoring(position).String() }

func showVolume(position float64) string { return showLevel(VolumeDB(position)) }

func showSend(position float64) string { return showLevel(VolumeDB(position) - SendOffset) }

func showLevel(level Decibels) string {
	if math.IsInf(float64(level), -1) {
		return "-inf dB"
	}
	return fmt.Sprintf("%.1f dB", cmp.Or(math.Round(float64(level)*10)/10, 0)) // never -0.0
}

// ShowPan returns a pan from -1 to 1 as Live shows it.
func ShowPan(position float64) string {
	switch steps := math.Round(position * 50); {
	case steps < 0:
		return fmt.Sprintf("%gL", -steps)
	case steps > 0:
		return fmt.Sprintf("%gR", steps)
	}
	return "C"
}

// SendOffset is how much quieter a send is than a fader at the same position: its top is 0 dB, and a fader's is 6 dB.
const SendOffset Decibels = 6
