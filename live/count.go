package live

import (
	"fmt"
	"strings"
)

// Count puts a number of things in words, as "1 clip" or "3 clips".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// FirstFew words at most so many things, and adds "and 3 more" for the rest.
func FirstFew[T any](things []T, most int, word func(T) string) (words []string) {
	for _, thing := range things[:min(len(things), most)] {
		words = append(words, word(thing))
	}
	if more := len(things) - most; more > 0 {
		words = append(words, fmt.Sprintf("and %d more", more))
	}
	return words
}

// JoinFew joins what [FirstFew] gives of some texts.
func JoinFew(texts []string, most int, between string) string {
	return strings.Join(FirstFew(texts, most, func(text string) string { return text }), between)
}
