package install

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/script"
)

const (
	selected = `t: info: AMidiIO: Midi Remote Scripts:
  MidiRemoteScript 1 [Control Surface="Push2" Input="None" Output="None"]
  MidiRemoteScript 2 [Control Surface="Reprise" Input="None" Output="None"]
  MidiRemoteScript 3 [Control Surface="None" Input="None" Output="None"]
`
	failed = `t: info: RemoteScriptError: Traceback (most recent call last):
t: info: RemoteScriptError:   File "C:\Users\Zoë\Remote Scripts\Reprise\link.py", line 7, in <module>
t: info: RemoteScriptError:     import socket
t: info: RemoteScriptError: ImportError
t: info: RemoteScriptError: : 
t: info: RemoteScriptError: nothing in C:\Users\Zoë
`
)

func started(after time.Duration) string {
	return time.Now().Add(after).Format("2006-01-02T15:04:05.000000") + ": info: Started: Live 12.1.5 Build: x\r\n"
}

func TestEveryStateIsToldApart(t *testing.T) {
	type scene struct {
		*studio
		library string
		running []Running
	}
	logged := func(text string) func(*scene) {
		return func(s *scene) {
			s.install(s.library)
			s.write(s.preference("12.1.5", logName), text)
		}
	}
	run := func(s *scene, dir string, version int) {
		s.running = append(s.running, Running{PID: 7 + len(s.running), LiveVersion: "12.1.5", ScriptVersion: version, ScriptDir: dir, Label: "Zoë"})
	}
	bundled := func(s *scene) string {
		s.install(s.library)
		dir := filepath.Join(s.Applications[0], "Live 12", "Contents", "App-Resources", "MIDI Remote Scripts", script.Name)
		if s.inner != "" {
			dir = filepath.Join(s.Applications[0], "Live 12", "Resources", "MIDI Remote Scripts", script.Name)
		}
		s.write(filepath.Join(dir, "version.py"), "VERSION = 0\n")
		return dir
	}
	newer := func(s *scene) string {
		dir := s.install(s.library)
		s.write(filepath.Join(dir, "version.py"), "VERSION = 99\n")
		return dir
	}
	later, deselected := started(3*time.Hour), strings.Replace(selected, "Reprise", "None", 1)
	scriptDir := func(s *scene) string { return Library{Path: s.library}.ScriptDir() }
	without := func(name string) func(*scene) {
		return func(s *scene) { require.NoError(s.t, os.Remove(filepath.Join(s.install(s.library), name))) }
	}
	caught := func(file, function string) string {
		return tracebackStart + ":\n  File \"/Zoë/Reprise/" + file + "\", line 3, in " + function + "\n    open(path)\nOSError: [Errno 13] Zoë\n\n"
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(later + selected + failed)
	require.NoError(t, err)

	for name, test := range map[string]struct {
		arrange func(*scene)
		want    State
		says    string
	}{
		"nothing":                          {func(*scene) {}, NotInstalled, "reprise install"},
		"the default library after a move": {func(s *scene) { s.install(s.DefaultLibrary) }, WrongFolder, "Ableton"},
		"a folder named by hand":           {func(s *scene) { s.install(s.folder("typo")) }, WrongFolder, "typo"},
		"another home":                     {func(s *scene) { s.install(s.library); s.home = s.folder("other") }, WrongFolder, "REPRISE_HOME"},
		"Live started first":               {logged(started(-3*time.Hour) + selected + failed), NotRestarted, "Quit Live"},
		"old code in memory":               {func(s *scene) { run(s, s.install(s.library), script.Version-1) }, NotRestarted, "Quit Live"},
		"never selected":                   {logged(later + deselected), NotSelected, "Control Surface"},
		"deselected":                       {logged(later + selected + deselected), NotSelected, "Control Surface"},
		"a traceback":                      {logged(later + selected + failed), FailedOnImport, "ImportError: nothing in"},
		"a missing package": {logged(later + "t: RemoteScriptError: ModuleNotFoundError: No module named 'Reprise'"),
			FailedOnImport, "No module"},
		"another script's traceback":    {logged(later + selected + strings.Replace(failed, "Reprise", "Push", 1)), LiveClosed, "Open Live"},
		"an earlier launch's traceback": {logged(later + failed + later + selected), LiveClosed, "Open Live"},
		"a track with the script's name": {logged(later + selected + strings.NewReplacer("Reprise", "Push", "ImportError", "KeyError",
			"nothing in", "Reprise").Replace(failed)), LiveClosed, "Open Live"},
		"a launch that logs only its version": {logged(later + failed + strings.Replace(later, "Started: ", "Init: Version: '", 1) + selected),
			LiveClosed, "Open Live"},
		"a traceback in one entry": {logged(later + selected + "1: RemoteScriptError: " + caught("__init__.py", "<module>")), FailedOnImport, "Errno 13"},
		"a start that the script could not finish": {logged(later + selected + "1: RemoteScriptMessage: Reprise: " + caught("instance.py", "__init__")),
			FailedOnImport, "Errno 13"},
		"a socket that the script could not open": {logged(later + selected + "1: RemoteScriptMessage: Reprise: " + caught("instance.py", "_announce")),
			FailedOnImport, "Errno 13"},
		"an error that the script outlived": {logged(later + selected + "1: RemoteScriptMessage: Reprise: " + caught("instance.py", "tick")),
			LiveClosed, "Open Live"},
		"a log in UTF-16":           {logged(wide), FailedOnImport, "ImportError"},
		"lines that end in CR":      {logged(strings.ReplaceAll(later+selected+failed, "\n", "\r")), FailedOnImport, "ImportError: nothing in"},
		"no entry point":            {without("__init__.py"), NotInstalled, "missing"},
		"no configuration":          {without(script.ConfigFile), NotInstalled, "by hand"},
		"a module missing":          {without("surface.py"), VersionMismatch, "changed"},
		"a folder too deep":         {func(s *scene) { s.write(filepath.Join(scriptDir(s), script.Name, "__init__.py"), "") }, WrongFolder, "Reprise"},
		"an unknown script":         {func(s *scene) { s.write(filepath.Join(scriptDir(s), "__init__.py"), "") }, VersionMismatch, "not one"},
		"selected in two rows":      {func(s *scene) { run(s, "", script.Version); s.running = append(s.running, s.running[0]) }, TwoLives, "one Control Surface row"},
		"no log":                    {func(s *scene) { s.install(s.library) }, LiveClosed, "Control Surface"},
		"a silent copy inside Live": {func(s *scene) { bundled(s) }, OlderCopyWins, "MIDI Remote Scripts"},
		"a copy inside another Live": {func(s *scene) {
			logged(later + selected)(s)
			s.write(filepath.Join(s.Applications[0], "Ableton Live 11 Suite", "Resources", "MIDI Remote Scripts", script.Name, "version.py"), "VERSION = 0\n")
		}, LiveClosed, "installed and selected"},
		"a Live that is not in use":  {func(s *scene) { run(s, "", script.Version); s.running[0].PassedOver = true }, TwoLives, "keeps to another"},
		"a running copy inside Live": {func(s *scene) { run(s, bundled(s), script.Version) }, OlderCopyWins, "MIDI Remote Scripts"},
		"a newer script on disk":     {func(s *scene) { newer(s) }, VersionMismatch, "version 99"},
		"a newer script running":     {func(s *scene) { run(s, newer(s), 99) }, VersionMismatch, "newer Reprise"},
		"an old Live":                {func(s *scene) { run(s, "", script.Version); s.running[0].LiveVersion = "11.3.20" }, VersionMismatch, "11.3.25"},
		"two Lives":                  {func(s *scene) { run(s, "", script.Version); run(s, "", script.Version) }, TwoLives, "reprise use"},
		"one Live":                   {func(s *scene) { run(s, s.install(s.library), script.Version) }, Connected, "pid 7"},
	} {
		for _, system := range []string{"darwin", "windows"} {
			t.Run(name+" on "+system, func(t *testing.T) {
				s := &scene{studio: newStudio(t, system)}
				s.library = s.folder("moved", "User Library")
				s.live("12.1.5", s.library)
				test.arrange(s)
				evidence := s.Examine(s.home, s.running)
				require.NoError(t, os.RemoveAll(s.root), "a diagnosis needs no disk")

				got := Diagnose(evidence)
				require.Equal(t, test.want, got.State, got.Finding)
				require.Contains(t, got.Finding+got.Fix, test.says)
				require.Equal(t, got.State == Connected, got.Fix == "")
				report := strings.Join(evidence.Report(), "\n")
				require.NotContains(t, report, "Zoë")
				require.False(t, strings.ContainsAny(report, `/\`), report)
			})
		}
	}
}

func TestTwoLivesNeedNoFixOnceOneIsInUse(t *testing.T) {
	got := Diagnose(Evidence{running: []Running{
		{PID: 1, ScriptVersion: script.Version}, {PID: 2, ScriptVersion: script.Version, InUse: true}}})
	require.Equal(t, TwoLives, got.State)
	require.Contains(t, got.Finding, "keeps to pid 2")
	require.Empty(t, got.Fix)
}

func TestALiveIsTooOldExactlyWhenTheLinkRefusesIt(t *testing.T) {
	for _, version := range []link.Version{{10, 9, 99}, {11, 3, 24}, {11, 3, 25}, {12, 0, 0}} {
		refused := link.Announcement{LiveVersion: version, Version: script.Version}.Unsupported() != nil
		require.Equal(t, refused, tooOld(version.String()), version)
	}
}

func TestAForbiddenLibraryIsNotCalledEmpty(t *testing.T) {
	evidence := Evidence{forbidden: fault.WithCure(syscall.EPERM)}
	silent := Diagnose(evidence)
	require.Equal(t, Forbidden, silent.State)
	require.Contains(t, silent.Fix, "Privacy & Security")

	evidence.running = []Running{{PID: 1, ScriptVersion: script.Version, ScriptDir: "library"}}
	connected := Diagnose(evidence)
	require.Equal(t, Connected, connected.State)
	require.Equal(t, &LoadedScript{"library", script.Version}, connected.Script)
	require.Contains(t, connected.Notes[0], "Privacy & Security")
}
