package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge"
	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/als"
	"github.com/reprise-live/reprise/live/diff"
)

func newDiffCommand() *cobra.Command {
	var asJSON, fromGit bool
	cmd := &cobra.Command{
		Use:   "diff [OLD.als] NEW.als",
		Short: "Say what changed between two saves of a Set",
		Long: `Say what changed between two saves of a Set from Live 10 or later. This needs neither Live nor
the daemon, and changes no file. Given one file, it compares it with its newest backup.

The exit code is 0 whether or not they differ, and 1 if a file cannot be read.`,
		Example: `  reprise diff "My Song.als"
  reprise diff "My Song v1.als" "My Song v2.als" --json
  git config diff.als.command "reprise diff --git --"`,
		RunE: func(cmd *cobra.Command, files []string) error {
			out := cmd.OutOrStdout()
			switch {
			case fromGit:
				return diffForGit(out, files, asJSON)
			case len(files) == 2:
				return diffSaves(out, files[0], files[1], "", asJSON)
			case len(files) != 1:
				return errors.New("give two saves of a Set, or one to compare with its newest backup")
			}
			backups := als.Backups(files[0])
			if len(backups) == 0 {
				if _, err := als.ReadFile(files[0]); err != nil {
					return err
				}
				return fmt.Errorf("%s has no earlier save in the Backup folder beside it; give two files", files[0])
			}
			newest := backups[len(backups)-1].Path
			return diffSaves(out, newest, files[0], "Since "+newest, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the changes as get_changes gives them")
	cmd.Flags().BoolVar(&fromGit, "git", false, "take the arguments that git gives to a diff driver")
	return cmd
}

// diffForGit takes a path, then a file, a hash and a mode for each side. The side that lacks the file has "." for a mode.
func diffForGit(out io.Writer, args []string, asJSON bool) error {
	const count, oldFile, oldMode, newFile, newMode = 7, 1, 3, 4, 6
	var p page
	switch {
	case len(args) == 1:
		p.text(args[0] + " is not merged.")
	case len(args) < count:
		return errors.New("--git is for git to pass; see reprise diff --help")
	case args[oldMode] == ".":
		p.text(args[0] + " is new.")
	case args[newMode] == ".":
		p.text(args[0] + " was deleted.")
	default:
		return diffSaves(out, args[oldFile], args[newFile], args[0], asJSON)
	}
	return p.write(out)
}

func diffSaves(out io.Writer, oldPath, newPath, heading string, asJSON bool) error {
	var files []*als.File
	for _, path := range []string{oldPath, newPath} {
		file, err := als.ReadFile(path)
		if err != nil {
			return err
		}
		files = append(files, file)
		// Its XML is garbage by now, and what comes next can have the memory.
		debug.FreeOSMemory()
	}
	changes := diff.Brief(als.Changes(files[0], files[1]))
	if !asJSON {
		return changesPage(heading, changes).write(out)
	}
	body, err := json.Marshal(struct {
		Old     string       `json:"old"`
		New     string       `json:"new"`
		Changes []api.Change `json:"changes"`
	}{oldPath, newPath, each(changes, bridge.ChangeRecord)})
	if err != nil {
		return err
	}
	return printJSON(out, body)
}

// changesPage lists the song's changes, and then each track's under its name.
func changesPage(heading string, changes []diff.Change) *page {
	p := &page{}
	p.text(heading)
	if len(changes) == 0 {
		p.text("No changes.")
	}
	for len(changes) > 0 {
		track := changes[0].Track()
		end := slices.IndexFunc(changes, func(c diff.Change) bool { return c.Track() != track })
		if end < 0 {
			end = len(changes)
		}
		var lines []string
		for _, change := range changes[:end] {
			words := diff.Word(change)
			lines = append(lines, words.Detail)
			for _, note := range words.Notes {
				lines = append(lines, "  "+note)
			}
		}
		p.list(trackHeading(track), lines)
		changes = changes[end:]
	}
	return p
}

func trackHeading(track *live.Track) string {
	if track == nil {
		return "The Set"
	}
	return track.Name
}
