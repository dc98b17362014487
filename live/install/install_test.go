package install

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/reprise-live/reprise/live/script"
)

// studio is a computer in a temporary folder.
type studio struct {
	Machine
	t          *testing.T
	root, home string
	inner      string // what Windows puts between a version's folder and its files
}

func newStudio(t *testing.T, system string) *studio {
	root := filepath.Join(t.TempDir(), "Zoë [live]")
	s := &studio{t: t, root: root, Machine: macMachine(root, filepath.Join(root, "Apps"))}
	if system == "windows" {
		s.inner = "Preferences"
		s.Machine = windowsMachine(root, filepath.Join(root, "OneDrive", "Documentos"),
			filepath.Join(root, "Roaming"), filepath.Join(root, "ProgramData"))
	}
	s.home = s.folder("home")
	return s
}

func (s *studio) folder(parts ...string) string {
	dir := filepath.Join(s.root, filepath.Join(parts...))
	require.NoError(s.t, os.MkdirAll(dir, 0o755))
	return dir
}

func (s *studio) write(path, text string) {
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(s.t, os.WriteFile(path, []byte(text), 0o644))
}

func (s *studio) preference(version, name string) string {
	return filepath.Join(s.Preferences, "Live "+version, s.inner, name)
}

func libraryConfig(path string) string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<Ableton MajorVersion="5"><ContentLibrary>
<SliceInfoList><LibraryProject><ProjectPath Value="/packs" /></LibraryProject></SliceInfoList>
<UserLibrary><LibraryProject Id="0"><ProjectLocation />
<ProjectName Value="%s" /><ProjectPath Value="%s" />
</LibraryProject></UserLibrary></ContentLibrary></Ableton>`,
		html.EscapeString(filepath.Base(path)), html.EscapeString(filepath.ToSlash(filepath.Dir(path))))
}

func (s *studio) live(version, library string) {
	s.write(s.preference(version, "Library.cfg"), libraryConfig(library))
}

func (s *studio) install(library string) string {
	_, err := Install(Library{Path: library}, s.home)
	require.NoError(s.t, err)
	return Library{Path: library}.ScriptDir()
}

func TestEachLiveInUseNamesItsLibrary(t *testing.T) {
	for _, system := range []string{"darwin", "windows"} {
		s := newStudio(t, system)
		moved, eleven, stale := s.folder("Drums & Bäss", "Ma bibliothèque"), s.folder("eleven"), s.folder("stale")
		s.live("12.10.1", moved)
		s.live("12.11b3", moved)
		s.live("12.9.4", stale)
		s.live("11.3.43", eleven)
		s.live("10.1.43", stale)
		s.write(filepath.Join(s.Preferences, "Live Reports", "x"), "")
		libraries, problems := s.Libraries()
		require.Empty(t, problems)
		require.Equal(t, []Library{{moved, []string{"12.11b3", "12.10.1"}}, {eleven, []string{"11.3.43"}}}, libraries)

		s.write(s.preference("12.9.4", logName), "")
		libraries, _ = s.Libraries()
		require.Contains(t, libraries, Library{stale, []string{"12.9.4"}}, "the Live that ran last is in use")
	}
}

func TestTheDefaultLibraryNeverStandsInForANamedOne(t *testing.T) {
	s := newStudio(t, "windows")
	require.NoError(t, os.MkdirAll(s.DefaultLibrary, 0o755))
	s.write(s.preference("12.1", "Library.cfg"), "<Ableton><ContentLibrary><UserLibrary /></ContentLibrary></Ableton>")
	libraries, _ := s.Libraries()
	require.Equal(t, []Library{{s.DefaultLibrary, []string{"12.1"}}}, libraries)

	for config, want := range map[string]string{
		libraryConfig(filepath.Join(s.root, "unplugged")): "drive connected",
		"":                  "it is empty",
		"<Ableton><Content": "Library.cfg",
	} {
		s.write(s.preference("12.1", "Library.cfg"), config)
		libraries, problems := s.Libraries()
		require.Empty(t, libraries)
		require.ErrorContains(t, problems[0], want)
	}
}

func TestLibraryConfigReadsTheSameInUTF8AndUTF16(t *testing.T) {
	want := filepath.FromSlash("/Volumes/Café/Bibliothèque")
	plain := libraryConfig(want)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(plain, "UTF-8", "UTF-16", 1))
	require.NoError(t, err)
	for _, text := range []string{plain, "\ufeff" + plain, strings.ReplaceAll(plain, "\n", "\r\n"), wide} {
		got, err := parseLibraryPath([]byte(text))
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestAnOlderCopyIsReplacedWhole(t *testing.T) {
	s := newStudio(t, "darwin")
	library := Library{Path: s.folder("library")}
	dir := library.ScriptDir()
	s.write(filepath.Join(dir, "retired.py"), "")
	s.write(filepath.Join(dir, script.ConfigFile), `{"digest": "cd75dfab286cf016c0ce1b16ef9a1058539d31e476058471ade0a76c30e96fa1"}`)
	s.write(filepath.Join(dir, "__pycache__", "retired.pyc"), "")
	neighbour := filepath.Join(filepath.Dir(dir), "Other", "__init__.py")
	s.write(neighbour, "")

	outcome, err := Install(library, s.home)
	require.NoError(t, err)
	require.Equal(t, Replaced, outcome)
	require.NoDirExists(t, filepath.Join(s.home, KeptFolder))
	require.NoFileExists(t, filepath.Join(dir, "retired.py"))
	require.NoDirExists(t, filepath.Join(dir, "__pycache__"))
	require.Equal(t, []string{filepath.Dir(neighbour), dir}, subfolders(filepath.Dir(dir)))
	found := inspect(dir, s.home)
	require.True(t, found.current && found.ourHome)
	require.Equal(t, script.Version, found.version)
}

func TestEditsToAnInstalledScriptAreKept(t *testing.T) {
	for _, name := range []string{"lease.py", "mine.txt", filepath.Join("more", "mine.py")} {
		s := newStudio(t, "darwin")
		library := Library{Path: s.folder("library")}
		dir := s.install(library.Path)
		config, err := os.ReadFile(filepath.Join(dir, script.ConfigFile))
		require.NoError(t, err)
		require.Contains(t, string(config), digest(os.DirFS(dir)), "a later build must find it intact")
		s.write(filepath.Join(dir, name), "mine")

		outcome, err := Install(library, s.home)
		require.NoError(t, err)
		require.Equal(t, ReplacedAndKept, outcome, name)
		require.True(t, inspect(dir, s.home).current)
		kept, err := os.ReadFile(filepath.Join(subfolders(filepath.Join(s.home, KeptFolder))[0], name))
		require.NoError(t, err)
		require.Equal(t, "mine", string(kept))
	}
}

func TestInstallingTheSameScriptTouchesNothing(t *testing.T) {
	s := newStudio(t, "darwin")
	library := Library{Path: s.folder("library")}
	dir, then := s.install(library.Path), time.Unix(1e9, 0)
	require.NoError(t, os.Chtimes(filepath.Join(dir, script.ConfigFile), then, then))
	outcome, err := Install(library, s.home)
	require.NoError(t, err)
	require.Equal(t, Unchanged, outcome)
	require.True(t, inspect(dir, s.home).installed.Equal(then))

	outcome, err = Install(library, s.folder("another home"))
	require.NoError(t, err)
	require.Equal(t, Replaced, outcome)
}

func TestSomeoneElsesFolderIsLeftAlone(t *testing.T) {
	s := newStudio(t, "darwin")
	library := Library{Path: s.folder("library")}
	song := filepath.Join(library.ScriptDir(), "song.als")
	s.write(song, "mine")
	_, err := Install(library, s.home)
	require.ErrorContains(t, err, "left alone")
	require.FileExists(t, song)
}

func TestAScriptCopiedByHandIsReplacedAndKept(t *testing.T) {
	s := newStudio(t, "darwin")
	library := Library{Path: s.folder("library")}
	s.write(filepath.Join(library.ScriptDir(), "__init__.py"), "mine")
	outcome, err := Install(library, s.home)
	require.NoError(t, err)
	require.Equal(t, ReplacedAndKept, outcome)
	require.True(t, inspect(library.ScriptDir(), s.home).current)
	kept, err := os.ReadFile(filepath.Join(subfolders(filepath.Join(s.home, KeptFolder))[0], "__init__.py"))
	require.NoError(t, err)
	require.Equal(t, "mine", string(kept))
}

func TestTheSideFilesOfMacOSAreNoChangeToTheScript(t *testing.T) {
	s := newStudio(t, "darwin")
	dir := s.install(s.folder("library"))
	s.write(filepath.Join(dir, "._surface.py"), "")
	require.True(t, inspect(dir, s.home).current)
}

func TestAFailedMovePutsTheOldScriptBack(t *testing.T) {
	s := newStudio(t, "darwin")
	dir := s.install(s.folder("library"))
	require.Error(t, replace(dir, filepath.Join(s.root, "absent"), filepath.Join(s.root, "old")))
	require.True(t, inspect(dir, s.home).current)
}

func TestAnyLevelOfALibraryNamesIt(t *testing.T) {
	want := Library{Path: t.TempDir()}
	for _, dir := range []string{want.Path + "/", filepath.Dir(want.ScriptDir()), want.ScriptDir()} {
		got, err := LibraryAt(dir)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestTakesAreLookedForOnceInARedirectedDocumentsFolder(t *testing.T) {
	s := newStudio(t, "windows")
	project := s.folder("OneDrive", "Documentos", "Ableton", "Live Recordings", "Temp Project")
	require.Equal(t, []string{project}, s.TemporaryProjects())

	project = s.folder("Documents", "Ableton", "Live Recordings", "Temp Project")
	require.Equal(t, []string{project}, windowsMachine(s.root, s.folder("Documents"), "", "").TemporaryProjects())
}
