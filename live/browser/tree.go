package browser

import (
	"encoding/json"
	"slices"

	"github.com/reprise-live/reprise/live/names"
)

// maxNodes bounds the memory of one root's index, at about 150 bytes a node.
const maxNodes = 400_000

// row is one item of a depth-first walk.
type row struct {
	depth int
	flags flags
	// suffix is what tells the item from an earlier one of the same name.
	name, suffix string
}

func (r *row) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, &[]any{&r.depth, &r.flags, &r.name, &r.suffix})
}

// node is a sound, or something with sounds beneath it.
type node struct {
	label string
	// words is the item's title, folded for matching.
	words string
	// parent indexes an earlier node, or is -1 beneath the root.
	parent     int32
	nameLength int32
	sound      bool
	kind       Kind
}

func (n *node) name() string { return n.label[:n.nameLength] }

// tree is what one walk has found beneath a root. It only grows, so a copy is a snapshot.
type tree struct {
	root   root
	nodes  []node
	sounds int
	// cut is true if the root holds more, or deeper, than is indexed.
	cut bool
}

func (t *tree) path(at int32) Path {
	var path Path
	for ; at >= 0; at = t.nodes[at].parent {
		path = append(path, t.nodes[at].label)
	}
	path = append(path, t.root.name)
	slices.Reverse(path)
	return path
}

// grower adds rows to a tree, keeping only the sounds and what leads to them.
type grower struct {
	tree
	// above holds the latest row and its ancestors.
	above []ancestor
}

type ancestor struct {
	row
	// holds is the kind of what lies beneath the row.
	holds Kind
	// at is -1 until a sound needs the row as a node.
	at int32
}

func (g *grower) add(r row) {
	if r.depth < 0 || r.depth > len(g.above) || len(g.nodes) >= maxNodes {
		g.cut = true
		return
	}
	g.cut = g.cut || r.flags&tooDeep != 0
	kind := g.root.holds
	if r.depth > 0 {
		kind = g.above[r.depth-1].holds
	}
	g.above = append(g.above[:r.depth], ancestor{r, kind.within(r.name), -1})
	if unfit(g.root, r.name, r.flags) != "" {
		return
	}
	g.sounds++
	parent := int32(-1)
	for i := range g.above {
		each := &g.above[i]
		if each.at < 0 {
			each.at = int32(len(g.nodes))
			g.nodes = append(g.nodes, node{each.name + each.suffix, names.Fold(title(each.name)), parent, int32(len(each.name)), i == r.depth, kind})
		}
		parent = each.at
	}
}
