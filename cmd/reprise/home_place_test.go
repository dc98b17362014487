package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAWindowsHomeIsOneThatLiveCanSee(t *testing.T) {
	const (
		fresh    = ".reprise"
		roaming  = "AppData/Roaming/reprise"
		packaged = "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/reprise"
		database = "/reprise.db"
	)
	for name, c := range map[string]struct {
		files []string
		// inPackage shows the package's database in AppData, as Windows does to the app's own processes.
		inPackage   bool
		want, notes string
	}{
		"a new home is outside AppData":           {want: fresh},
		"a home in AppData stays":                 {files: []string{roaming + database}, want: roaming},
		"so does one that has only been set up":   {files: []string{roaming + "/library.txt"}, want: roaming},
		"a terminal finds a diverted home":        {files: []string{packaged + database}, want: packaged, notes: "deletes it"},
		"the app calls it by the same path":       {files: []string{packaged + database}, inPackage: true, want: packaged, notes: "deletes it"},
		"what only Live has made does not count":  {files: []string{packaged + database, roaming + "/live/a.log"}, want: packaged, notes: "deletes it"},
		"a diverted folder with no work is left":  {files: []string{packaged + "/start.lock", roaming + "/start.lock"}, want: fresh},
		"of two homes the one that Live saw wins": {files: []string{packaged + database, roaming + database}, want: roaming, notes: "second home"},
		"a home that was moved out wins":          {files: []string{fresh + database, roaming + database}, want: fresh, notes: "second home"},
	} {
		t.Run(name, func(t *testing.T) {
			user := filepath.Join(t.TempDir(), "Zoë [live]")
			at := func(name string) string { return filepath.Join(user, name) }
			for _, file := range c.files {
				require.NoError(t, os.MkdirAll(filepath.Dir(at(file)), 0o700))
				require.NoError(t, os.WriteFile(at(file), nil, 0o600))
			}
			if c.inPackage {
				require.NoError(t, os.MkdirAll(at(roaming), 0o700))
				require.NoError(t, os.Link(at(packaged+database), at(roaming+database)))
			}
			places := windowsHomePlaces(user, at("AppData/Roaming"), at("AppData/Local"))
			assert.Equal(t, at(c.want), places.chosen())
			notes := places.notes(places.chosen())
			assert.Len(t, notes, min(1, len(c.notes)))
			assert.Contains(t, strings.Join(notes, ""), c.notes)
		})
	}
}
