package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/live/script"
)

// release is set by the linker in packaged builds.
var release string

// version names this build: its release, else what the Go toolchain recorded.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "development"
}

// buildLine tells all that a bug report needs to know about this build.
func buildLine() string {
	var commit, modified string
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				commit = fmt.Sprintf("commit %.12s, ", setting.Value)
			} else if setting.Key == "vcs.modified" && setting.Value == "true" {
				modified = "modified, "
			}
		}
	}
	return fmt.Sprintf("reprise %s (%s%s/%s, %s, script version %d)",
		version(), commit+modified, runtime.GOOS, runtime.GOARCH, runtime.Version(), script.Version)
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Tell which build this is",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), buildLine())
			return err
		},
	}
}
