package browser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live/names"
)

// The cost of a match is the sum over the query's words; the cheapest is listed first.
const (
	wholeName = iota
	wholeWord
	wordStart
	inWord
	inFolder = 10
)

// query is the words that a sound must all have, in its name or its folders'.
type query struct {
	kind   Kind
	phrase string
	// Each word is between spaces.
	words []string
}

func parseQuery(text string, kind Kind) query {
	q := query{kind: kind, phrase: names.Fold(title(strings.TrimSpace(text)))}
	for word := range strings.FieldsSeq(q.phrase) {
		q.words = append(q.words, " "+word+" ")
	}
	return q
}

func (q query) cost(t *tree, n *node) (cost int, matches bool) {
	if n.words == q.phrase {
		return wholeName, true
	}
	for _, word := range q.words {
		start, bare := word[:len(word)-1], word[1:len(word)-1]
		switch {
		case !strings.Contains(n.words, bare):
			at := n.parent
			for at >= 0 && !strings.Contains(t.nodes[at].words, start) {
				at = t.nodes[at].parent
			}
			if at < 0 && !strings.EqualFold(t.root.name, bare) {
				return 0, false
			}
			cost += inFolder
		case strings.Contains(n.words, word):
			cost += wholeWord
		case strings.Contains(n.words, start):
			cost += wordStart
		default:
			cost += inWord
		}
	}
	return cost, true
}

type hit struct {
	tree *tree
	at   int32
	cost int
}

func (q query) hits(t *tree) []hit {
	var hits []hit
	for at := range t.nodes {
		if n := &t.nodes[at]; n.sound && n.kind.MayBe(q.kind) {
			if cost, matches := q.cost(t, n); matches {
				hits = append(hits, hit{t, int32(at), cost})
			}
		}
	}
	return hits
}

// filing is a preset's name with its category, which are the same under Sounds and under its instrument.
func (h hit) filing() [2]string {
	n := &h.tree.nodes[h.at]
	if n.parent < 0 {
		return [2]string{"", n.label}
	}
	return [2]string{h.tree.nodes[n.parent].label, n.label}
}

// search ranks the sounds of some trees, given root by root. Several trees of one root are readings of it
// at different times. A sound that is listed twice, by them or by Live, is given once.
func (q query) search(byRoot [][]*tree, limit int) (items []Item, total int) {
	var all []hit
	filed := map[[2]string]bool{}
	for _, readings := range byRoot {
		most := 0
		for _, t := range readings {
			hits := q.hits(t)
			switch t.root.member {
			case "sounds":
				for _, h := range hits {
					filed[h.filing()] = true
				}
			case "instruments":
				hits = slices.DeleteFunc(hits, func(h hit) bool { return filed[h.filing()] })
			}
			all, most = append(all, hits...), max(most, len(hits))
		}
		total += most
	}
	slices.SortStableFunc(all, func(a, b hit) int { return cmp.Compare(a.cost, b.cost) })
	listed := map[string]bool{}
	for _, h := range all {
		if len(items) == limit {
			break
		}
		path := h.tree.path(h.at)
		if key := strings.Join(path, "\x00"); !listed[key] {
			listed[key] = true
			items = append(items, Item{Name: h.tree.nodes[h.at].name(), Path: path, Kind: h.tree.nodes[h.at].kind})
		}
	}
	return items, max(total, len(items))
}
