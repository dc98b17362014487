// Package names matches the words that a person types to the names of tracks and sounds.
//
// A name only ever finds an id for a plan that is then shown. It never picks a write's target.
package names

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// plainLetters spells the letters that Unicode does not take apart into a letter and an accent.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ")

// Fold returns a text's words in lower case and without accents, each between spaces.
func Fold(text string) string {
	spaced := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r) || r == '\'' || r == '’':
			return -1
		case unicode.IsPunct(r) && r != '#' && r != '&':
			return ' '
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return " " + strings.Join(strings.Fields(plainLetters.Replace(spaced)), " ") + " "
}

// Has reports whether a name holds all the words, in any order. What is only punctuation is looked for as it is.
func Has(name, words string) bool {
	wanted, folded := strings.Fields(Fold(words)), Fold(name)
	if len(wanted) == 0 {
		return strings.Contains(name, strings.TrimSpace(words))
	}
	return !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(folded, word) })
}

// Same reports whether two names differ at most in letter case, Unicode's normal form and the spaces around them.
func Same(a, b string) bool {
	return strings.EqualFold(norm.NFC.String(strings.TrimSpace(a)), norm.NFC.String(strings.TrimSpace(b)))
}

// Best returns the items that fit what was typed best. Letter case is ignored, and a whole name beats a part.
func Best[T any](items []T, name func(T) string, typed string) []T {
	for _, fits := range []func(string) bool{
		func(name string) bool { return Same(name, typed) },
		func(name string) bool { return Fold(name) == Fold(typed) && Has(name, typed) },
		func(name string) bool { return Has(name, typed) },
	} {
		if best := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !fits(name(item)) }); len(best) > 0 {
			return best
		}
	}
	return nil
}
