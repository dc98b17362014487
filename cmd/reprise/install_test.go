package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/install"
)

func TestInstallAndDoctorGoByLivesOwnFiles(t *testing.T) {
	withoutLive(t)
	t.Setenv(homeVariable, t.TempDir())
	preferences := filepath.Join(os.Getenv("APPDATA"), "Ableton", "Live 12.1.5", "Preferences")
	if runtime.GOOS == "darwin" {
		preferences = filepath.Join(os.Getenv("HOME"), "Library", "Preferences", "Ableton", "Live 12.1.5")
	}
	drive := t.TempDir()
	require.NoError(t, os.MkdirAll(preferences, 0o755))
	require.NoError(t, os.Mkdir(filepath.Join(drive, "Ma bibliothèque"), 0o755))
	config := fmt.Sprintf(`<Ableton><ContentLibrary><UserLibrary><LibraryProject><ProjectName Value="Ma bibliothèque" />
<ProjectPath Value="%s" /></LibraryProject></UserLibrary></ContentLibrary></Ableton>`, filepath.ToSlash(drive))
	require.NoError(t, os.WriteFile(filepath.Join(preferences, "Library.cfg"), []byte(config), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(preferences, "Log.txt"), []byte("2020-01-01T10:00:00.5: info: Started: Live 12.1.5\n"), 0o644))

	require.Contains(t, command(t, "", "install").stdout, "(Live 12.1.5)")
	require.FileExists(t, filepath.Join(drive, "Ma bibliothèque", "Remote Scripts", "Reprise", "__init__.py"))
	require.Equal(t, install.NotRestarted, decoded[checkup](t, command(t, "", "doctor", "--json"), 1).State)
}

func TestATildeThatNoShellExpandedIsTheUsersFolder(t *testing.T) {
	withoutLive(t)
	t.Setenv(homeVariable, t.TempDir())
	t.Chdir(t.TempDir())
	require.Zero(t, command(t, "", "install", "--dir=~/library", "--skill=~/skills").code)
	user, err := os.UserHomeDir()
	require.NoError(t, err)
	require.DirExists(t, filepath.Join(user, "library", "Remote Scripts"))
	require.DirExists(t, filepath.Join(user, "skills"))
	require.Contains(t, command(t, "", "install", "--dir", "").stderr, "--dir needs")
}

func TestTheVersionFlagSaysWhatTheCommandSays(t *testing.T) {
	require.Equal(t, buildLine()+"\n", command(t, "", "version").stdout)
	require.Equal(t, command(t, "", "version"), command(t, "", "--version"))
}
