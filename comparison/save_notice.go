package comparison

import (
	"fmt"
	"os"
)

// SaveNotice says why the comparison may not be in a saved Set, or is empty. Live has no
// modified flag, so all that can be known is the path and the time of its file.
func (v *View) SaveNotice() string {
	const stakes = " Save it in Live: tags do not make Live ask to, and without them the comparison cannot be found again."
	path, open := v.Body.Set.Path, v.Status == Attached || v.Status == Ambiguous
	if path == "" && open {
		return "This Set has never been saved." + stakes
	} else if path == "" {
		return "Its Set was not seen to be saved."
	}
	file, err := os.Stat(path)
	switch {
	case err != nil:
		return fmt.Sprintf("The Set's file cannot be seen at %s, so it is not known whether this work is saved.", path)
	case !file.ModTime().Before(v.Body.WrittenAt):
		return ""
	case open:
		return "The Set's file is older than the last change to this comparison." + stakes
	default:
		return "The Set's file is older than the last change to this comparison, which may not have been saved."
	}
}
