package main

import (
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// safeText makes anyone's text fit to print within one line of a terminal:
// nothing in the result moves the cursor, starts an escape or reorders the line.
func safeText(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			return ' '
		case unsafeRune(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// safeLines is safeText for text whose line breaks are meant.
func safeLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = safeText(line)
	}
	return strings.Join(lines, "\n")
}

// safeJSON escapes whatever a terminal would act on, which leaves the values as they are.
func safeJSON(body string) string {
	var safe strings.Builder
	for _, r := range body {
		if r != '\n' && unsafeRune(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func unsafeRune(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
