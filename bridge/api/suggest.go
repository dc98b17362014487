package api

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// suggest says which argument an unknown key most likely meant, or else which
// ones there are.
func (s *shape) suggest(key string) string {
	if len(s.fields) == 0 {
		return "this operation takes none"
	}
	names := make([]string, len(s.fields))
	for i, f := range s.fields {
		names[i] = f.name
	}
	if near := nearest(key, names); near != "" {
		return "did you mean " + near + "?"
	}
	return "the arguments are " + strings.Join(names, ", ")
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// nearest finds the name that differs from key by case, separators or two
// characters, which covers a slip of the hand and a missing Id or Db.
func nearest(key string, names []string) string {
	const longest, slips = 64, 2
	key = strings.ToLower(separators.Replace(key))
	if len(key) > longest {
		return ""
	}
	best, least := "", min(slips, len(key)/2)+1
	for _, name := range names {
		if d := levenshtein.ComputeDistance(key, strings.ToLower(name)); d < least {
			best, least = name, d
		}
	}
	return best
}
