package browser

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/reprise-live/reprise/live"
)

// fatalFolders returns the folders that must not be listed, because a Live died listing them.
func fatalFolders(script Reader) (folders []Path) {
	for _, listing := range script.FatalListings() {
		if in, known := rootOf(listing); known {
			folders = append(folders, append(Path{in.name}, listing[1:]...))
		}
	}
	return folders
}

// isBeneath reports whether a folder must be listed to reach p.
func (p Path) isBeneath(folder Path) bool {
	return len(p) > len(folder) &&
		slices.EqualFunc(p[:len(folder)], folder, func(a, b string) bool { return norm.NFC.String(a) == norm.NFC.String(b) })
}

// foldersIn returns those of the folders that are a root or lie beneath it.
func foldersIn(in root, folders []Path) []Path {
	return slices.DeleteFunc(slices.Clone(folders), func(folder Path) bool { return folder[0] != in.name })
}

func skipNotice(folders []Path) string {
	names := make([]string, len(folders))
	for i, folder := range folders {
		names[i] = live.Quote(folder.String())
	}
	return fmt.Sprintf("Live died while its browser was listing %s, so Reprise skips that. To risk it again, save the Set and search with retrySkipped",
		strings.Join(names, " and "))
}
