// Package say makes a sentence for two readers at once: a caller, who needs the ids, operations and arguments
// that it concerns, and a person, who does not. Both wordings are made from the same values, so neither is parsed.
package say

import (
	"fmt"
	"slices"
)

// Text is a sentence, or a part of one.
type Text struct {
	// Full is for a caller. Plain lacks every [Aside].
	Full, Plain string
}

// String returns the full wording.
func (t Text) String() string { return t.Full }

// In returns the plain wording or the full one.
func (t Text) In(plain bool) string {
	if plain {
		return t.Plain
	}
	return t.Full
}

// Aside is what only a caller needs. It brings its own leading space and brackets: "finish it%s".
func Aside(format string, args ...any) Text {
	return Text{Full: " (`" + fmt.Sprintf(format, args...) + "`)"}
}

// F is [fmt.Sprintf] for both readers. An argument that is a Text gives each their own wording.
func F(format string, args ...any) Text {
	full, plain := fmt.Sprintf(format, args...), slices.Clone(args)
	differs := false
	for i, arg := range args {
		if text, ok := arg.(Text); ok {
			plain[i], differs = text.Plain, true
		}
	}
	if !differs {
		return Text{full, full}
	}
	return Text{full, fmt.Sprintf(format, plain...)}
}

// Each returns sentences that have no aside as Texts.
func Each(sentences []string) (texts []Text) {
	for _, sentence := range sentences {
		texts = append(texts, Text{sentence, sentence})
	}
	return texts
}

// All returns the plain or the full wording of each text.
func All(texts []Text, plain bool) (sentences []string) {
	for _, text := range texts {
		sentences = append(sentences, text.In(plain))
	}
	return sentences
}
