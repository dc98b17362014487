package browser

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

var userLibrary, _ = rootOf(Path{"User Library"})

func grown(in root, rows ...row) *tree {
	g := grower{tree: tree{root: in}}
	for _, r := range rows {
		g.add(r)
	}
	return &g.tree
}

func paths(text string, trees ...*tree) (found []string) {
	items, _ := parseQuery(text, Instrument).search([][]*tree{trees}, 100)
	for _, item := range items {
		found = append(found, item.Path[1:].String())
	}
	return found
}

func TestCloserMatchesComeFirst(t *testing.T) {
	library := grown(userLibrary,
		row{0, folder, "Bass", ""}, row{1, loadable, "Thud.adv", ""},
		row{0, loadable, "Contrabass.adv", ""}, row{0, loadable, "Bassoon.adg", ""},
		row{0, loadable, "Sub-Bass.adv", ""}, row{0, loadable, "Bass.adv", ""}, row{0, loadable, "Flute.adv", ""},
	)
	assert.Equal(t, []string{"Bass.adv", "Sub-Bass.adv", "Bassoon.adg", "Contrabass.adv", "Bass > Thud.adv"}, paths("bass", library))
	assert.Equal(t, []string{"Sub-Bass.adv"}, paths("bass sub", library))
	assert.Equal(t, []string{"Flute.adv"}, paths("Flute.adv", library))
	assert.Empty(t, paths("adv", library))
}

func TestCaseAndAccentsDoNotMatter(t *testing.T) {
	for query, name := range map[string]string{"CAFE": "Café", "café": "Cafe\u0301", "grosse": "Große", "lo fi": "Lo/Fi", "ベース": "ベース 1"} {
		assert.Len(t, paths(query, grown(userLibrary, row{0, loadable, name + ".adv", ""})), 1, query)
	}
}

func TestOnlyDevicesAndTheirPresetsAreIndexed(t *testing.T) {
	library := grown(userLibrary,
		row{0, loadable, "x.alc", ""}, row{0, loadable, "x.wav", ""}, row{0, loadable, "x.als", ""}, row{0, 0, "x missing.adv", ""},
		row{0, folder, "Audio Effects", ""}, row{1, folder, "Reverb", ""}, row{2, loadable, "x.adv", ""},
		row{0, loadable | device, "x", ""}, row{1, loadable, "x.adg", ""}, row{1, loadable, "x.adg", " [2]"},
	)
	assert.Equal(t, []string{"x", "x > x.adg", "x > x.adg [2]"}, paths("x", library))
	assert.Len(t, library.nodes, 6, "what cannot be loaded takes no memory")
}

func TestAWalkUnderWayAddsToTheLastWholeOne(t *testing.T) {
	whole := grown(userLibrary, row{0, loadable, "a 1.adv", ""}, row{0, loadable, "a 3.adv", ""})
	newer := grown(userLibrary, row{0, loadable, "a 1.adv", ""}, row{0, loadable, "a 2.adv", ""})
	assert.ElementsMatch(t, []string{"a 1.adv", "a 2.adv", "a 3.adv"}, paths("a", whole, newer))
}

func TestAnIndexStopsGrowingAndSaysSo(t *testing.T) {
	g := grower{tree: tree{root: userLibrary, nodes: make([]node, maxNodes-1)}}
	for n := range 3 {
		g.add(row{0, loadable, strconv.Itoa(n) + ".adv", ""})
	}
	assert.Len(t, g.nodes, maxNodes)
	caveat, _ := (&section{whole: &g.tree}).state(g.root)
	assert.Equal(t, TooLarge, caveat)
}
