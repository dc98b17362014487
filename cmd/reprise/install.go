package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/cmd/reprise/internal/agentconfig"
	"github.com/reprise-live/reprise/live/install"
)

func newInstallCommand() *cobra.Command {
	var dir, client, skillDir string
	var yes, printOnly bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Put the Remote Script into Live's User Library",
		Long: `Put the Remote Script into the User Library of each version of Live in use.
An older copy is replaced whole. Run it again after updating Reprise.

With --client or --skill, set up an agent instead.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			given := cmd.Flags().Changed
			if given("dir") && dir == "" {
				return errors.New("--dir needs a folder")
			}
			if printOnly && (!given("client") || given("skill") || given("dir")) {
				return errors.New("--print goes with --client alone")
			}
			if given("client") {
				if err := setUpClient(cmd, client, yes, printOnly); err != nil {
					return err
				}
			}
			if given("skill") {
				if err := installSkill(cmd.ErrOrStderr(), expandTilde(skillDir)); err != nil {
					return err
				}
			}
			if (given("client") || given("skill")) && !given("dir") {
				return nil
			}
			self, err := os.Executable()
			if err != nil {
				return fmt.Errorf("find this program: %w", err)
			}
			return installScript(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr(), expandTilde(dir), self)
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "", "the User Library `folder`, instead of the one that Live's settings name")
	cmd.Flags().StringVar(&client, "client", "", "add Reprise to the settings of this `client`: "+agentconfig.Names)
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "with --client: add it without asking")
	cmd.Flags().BoolVar(&printOnly, "print", false, "with --client: only print what to paste, and where")
	cmd.Flags().StringVar(&skillDir, "skill", "", "write the Agent Skill into this skills `folder`, such as ~/.claude/skills")
	return cmd
}

// expandTilde does what no shell does within quotes, after "--flag=", or on Windows.
func expandTilde(path string) string {
	user, err := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(path, "~"); ok && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(user, rest)
	}
	return path
}

// installScript installs into the library at dir or, with no dir, into all that can be found.
// Then program takes over from a daemon of another build.
func installScript(ctx context.Context, out, warnings io.Writer, dir, program string) error {
	libraries, err := chooseLibraries(warnings, dir)
	if err != nil {
		return err
	}
	home, err := writableHome()
	if err != nil {
		return err
	}
	verbs := map[install.Outcome]string{
		install.Installed:       "Installed the script",
		install.Replaced:        "Replaced the script",
		install.ReplacedAndKept: "Replaced the script",
		install.Unchanged:       "The script is up to date",
	}
	var failures []error
	for _, library := range libraries {
		outcome, err := install.Install(library, home)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		forLive := ""
		if len(library.Versions) > 0 {
			forLive = " (Live " + strings.Join(library.Versions, ", ") + ")"
		}
		fmt.Fprintf(out, "%s in %s%s\n", verbs[outcome], safeText(library.ScriptDir()), forLive)
		if outcome == install.ReplacedAndKept {
			fmt.Fprintln(out, "The one that was there had been changed, or was not installed by Reprise, so it is kept in", safeText(filepath.Join(home, install.KeptFolder)))
		}
	}
	if len(failures) < len(libraries) {
		fmt.Fprintf(out, `
1. Open Live, or restart it: it reads scripts only when it starts.
2. %s
3. Run "reprise doctor" to check.
`, install.SelectInLive)
		failures = append(failures, replaceOtherDaemon(ctx, home, program))
	}
	return errors.Join(failures...)
}

func chooseLibraries(warnings io.Writer, dir string) ([]install.Library, error) {
	const where = "Live shows its place under Settings, Library"
	if dir != "" {
		library, err := install.LibraryAt(dir)
		if err == nil && !library.Recognised() {
			fmt.Fprintf(warnings, "Note: %s does not look like a User Library. %s.\n", safeText(library.Path), where)
		}
		return []install.Library{library}, err
	}
	libraries, problems := install.ThisMachine().Libraries()
	for _, problem := range problems {
		fmt.Fprintln(warnings, "Note:", safeText(problem.Error()))
	}
	if home, err := homePath(); err == nil && len(libraries) == 0 {
		if last, known := install.LastLibrary(home); known && exists(last.ScriptDir()) {
			libraries = append(libraries, last)
		}
	}
	if len(libraries) == 0 {
		return nil, errors.New("found no User Library: open Live once, or name the folder with --dir. " + where)
	}
	return libraries, nil
}
