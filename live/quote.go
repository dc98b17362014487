package live

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

// Quote puts a user's name in quotes for a sentence, as it was typed. Only what could break the line,
// drive a terminal or reorder the text around it is written as an escape.
func Quote[T ~string](name T) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, r := range string(name) {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, reordering) {
			quoted.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			quoted.WriteRune(r)
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}

// reordering holds the bidirectional embeddings, overrides and isolates, whose effect outlasts the name.
var reordering = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x202a, Hi: 0x202e, Stride: 1}, {Lo: 0x2066, Hi: 0x2069, Stride: 1}}}

// QuoteAll lists names for a sentence, each as Quote gives it.
func QuoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = Quote(name)
	}
	return strings.Join(quoted, ", ")
}

// SetLabel names the Set at a path for a sentence.
func SetLabel(path string) string { return cmp.Or(path, "an unsaved Set") }
