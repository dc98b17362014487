package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/script"
)

// State is how far the script has got on its way into Live.
type State string

// The states that Diagnose tells apart.
const (
	NotInstalled    State = "not_installed"
	WrongFolder     State = "wrong_folder"
	NotRestarted    State = "not_restarted"
	NotSelected     State = "not_selected"
	FailedOnImport  State = "failed_on_import"
	OlderCopyWins   State = "older_copy_wins"
	VersionMismatch State = "version_mismatch"
	TwoLives        State = "two_lives"
	// Forbidden is for a User Library that the system does not let this process look into.
	Forbidden State = "forbidden"
	// LiveClosed is what remains when nothing is wrong and no Live runs the script.
	LiveClosed State = "live_closed"
	Connected  State = "connected"
)

const (
	// SelectInLive tells a person how to switch the script on.
	SelectInLive = "In Live's Settings (Preferences in Live 11), open the MIDI page and choose " + script.Name +
		" in an empty Control Surface row. Leave its Input and Output on None."
	restart   = "Quit Live and open it again: it reads scripts only when it starts."
	reinstall = "Run `reprise install`, then quit Live and open it again."
)

// Diagnosis is the first obstacle between Reprise and Live, and the way past it.
type Diagnosis struct {
	State   State  `json:"state"`
	Finding string `json:"finding"`
	// Fix is empty when there is nothing to do.
	Fix   string   `json:"fix"`
	Notes []string `json:"notes"`
	// Script is the one that the Live in use has loaded, if any.
	Script *LoadedScript `json:"script,omitempty"`
}

// LoadedScript is what a running script says of itself.
type LoadedScript struct {
	Path    string `json:"path"`
	Version int    `json:"version"`
}

// Diagnose judges the evidence, and looks at nothing else.
func Diagnose(e Evidence) Diagnosis {
	var d Diagnosis
	switch len(e.running) {
	case 0:
		d = e.diagnoseSilence()
	case 1:
		d = e.diagnoseRunning(e.running[0])
		if live := e.running[0]; live.PassedOver {
			d = diagnosis(TwoLives, fmt.Sprintf("To work with this one, run `reprise use %d`.", live.PID),
				"%s runs the script, but Reprise keeps to another Live, which has quit or is opening a Set.", live)
		}
	default:
		d = e.diagnoseSeveral()
	}
	for _, live := range e.running {
		if live.InUse || len(e.running) == 1 {
			d.Script = &LoadedScript{live.ScriptDir, live.ScriptVersion}
		}
	}
	d.Notes = append([]string{}, d.Notes...)
	for _, problem := range e.problems {
		d.Notes = append(d.Notes, problem.Error())
	}
	return d
}

func diagnosis(state State, fix, format string, args ...any) Diagnosis {
	return Diagnosis{State: state, Finding: fmt.Sprintf(format, args...), Fix: fix}
}

func (e Evidence) find(match func(scriptCopy) bool) (scriptCopy, bool) {
	if at := slices.IndexFunc(e.copies, match); at >= 0 {
		return e.copies[at], true
	}
	return scriptCopy{}, false
}

// installed is the copy in the library of the Live that ran last, or in any library if that is not known.
func (e Evidence) installed() (scriptCopy, bool) {
	at := slices.IndexFunc(e.libraries, func(l Library) bool { return slices.Contains(l.Versions, e.lastLive) })
	return e.find(func(c scriptCopy) bool {
		return c.place == inLibrary && (at < 0 || c.dir == e.libraries[at].ScriptDir())
	})
}

func (r Running) String() string {
	if r.Label != "" {
		return fmt.Sprintf("Live %s (%s, pid %d)", r.LiveVersion, r.Label, r.PID)
	}
	return fmt.Sprintf("Live %s (pid %d)", r.LiveVersion, r.PID)
}

func (e Evidence) diagnoseSeveral() Diagnosis {
	if first := e.running[0]; !slices.ContainsFunc(e.running, func(r Running) bool { return r.PID != first.PID }) {
		return diagnosis(TwoLives, "On the MIDI page of Live's Settings, leave "+script.Name+" in one Control Surface row, and set its others to None.",
			"%s runs the script %d times.", first, len(e.running))
	}
	var names []string
	for _, live := range e.running {
		names = append(names, live.String())
	}
	d := diagnosis(TwoLives, "Quit all but one, or pick one with `reprise use PID`.",
		"More than one Live runs the script: %s.", strings.Join(names, ", "))
	if at := slices.IndexFunc(e.running, func(r Running) bool { return r.InUse }); at >= 0 {
		if chosen := e.diagnoseRunning(e.running[at]); chosen.State != Connected {
			return chosen
		}
		d.Finding += fmt.Sprintf(" Reprise keeps to pid %d; `reprise use PID` changes that.", e.running[at].PID)
		d.Fix = ""
	}
	return d
}

func (e Evidence) diagnoseRunning(live Running) Diagnosis {
	loaded, known := e.find(func(c scriptCopy) bool { return c.dir == live.ScriptDir })
	installed, _ := e.installed()
	outdated := live.ScriptVersion != script.Version
	switch {
	case tooOld(live.LiveVersion):
		return liveTooOld(live.LiveVersion)
	case outdated && loaded.current:
		return diagnosis(NotRestarted, restart, "%s still runs the script as it was before the last install.", live)
	case loaded.place == inBundle && !loaded.current, outdated && loaded.place != inLibrary && installed.current:
		return olderCopy(live.ScriptDir)
	case outdated:
		return scriptMismatch(live.ScriptVersion)
	}
	d := diagnosis(Connected, "", "%s runs the script.", live)
	switch {
	case e.forbidden != nil:
		d.Notes = append(d.Notes, fmt.Sprintf("The User Library cannot be checked: %v.", e.forbidden))
	case known && !loaded.current:
		d.Notes = append(d.Notes, "The script is from another build of Reprise. "+reinstall)
	case known && e.installedSinceLaunch(loaded):
		d.Notes = append(d.Notes, "The script was installed after Live started. "+restart)
	}
	return d
}

func (e Evidence) diagnoseSilence() Diagnosis {
	if hiding, ok := e.find(func(c scriptCopy) bool { return c.place == inBundle && (!c.current || !c.ourHome) }); ok {
		return olderCopy(hiding.dir)
	}
	installed, ok := e.installed()
	switch {
	case e.forbidden != nil && !installed.current:
		return diagnosis(Forbidden, e.forbidden.Error()+".", "The User Library cannot be read, so it is not known whether the script is installed.")
	case !ok && len(e.copies) > 0:
		return diagnosis(WrongFolder, reinstall, "The script is in %s, not in the Remote Scripts folder of the User Library that Live uses.", e.copies[0].dir)
	case !ok:
		return diagnosis(NotInstalled, reinstall, "The script is not installed.")
	case tooOld(e.lastLive):
		return liveTooOld(e.lastLive)
	case installed.version == 0 && !installed.ours:
		return diagnosis(VersionMismatch, reinstall, "The script in %s is not one that this Reprise knows.", installed.dir)
	case !installed.loadable || installed.version == 0:
		return diagnosis(NotInstalled, reinstall, "Files are missing from the script in %s.", installed.dir)
	case installed.version != script.Version:
		return scriptMismatch(installed.version)
	case installed.installed.IsZero():
		return diagnosis(NotInstalled, reinstall, "The script in %s was copied by hand, so it does not know Reprise's home folder.", installed.dir)
	case !installed.ourHome:
		return diagnosis(WrongFolder, "Set REPRISE_HOME as it was when you installed. Or: "+reinstall,
			"The script in %s reports to another home folder than the one in use.", installed.dir)
	case e.installedSinceLaunch(installed):
		return diagnosis(NotRestarted, restart, "Live has not been started since the script was installed.")
	case e.launch.failure != nil:
		return diagnosis(FailedOnImport, reinstall+" If it fails again, report it with `reprise doctor --report`.",
			"Live could not load the script. Its log says: %s", e.launch.failure.message)
	case e.launch.listed && !e.launch.selected:
		return diagnosis(NotSelected, SelectInLive, "The script is installed, but not selected as a Control Surface.")
	case !installed.current:
		return diagnosis(VersionMismatch, reinstall, "The script in %s is from another build of Reprise, or has been changed.", installed.dir)
	case e.launch.selected:
		return diagnosis(LiveClosed, "Open Live. If it is open, quit it and open it again.",
			"The script is installed and selected, but no Live is running it.")
	}
	return diagnosis(LiveClosed, "Open Live, or restart it if it is open. "+SelectInLive,
		"The script is installed, but no Live is running it, and no log says whether it is selected as a Control Surface.")
}

func olderCopy(dir string) Diagnosis {
	return diagnosis(OlderCopyWins, "Move that folder to the bin. "+reinstall,
		"Live loads an older copy of the script, in %s, ahead of the one in the User Library.", dir)
}

func scriptMismatch(version int) Diagnosis {
	fix := reinstall
	if version > script.Version {
		fix = "Use the newer Reprise that installed it. To go back to this one: " + reinstall
	}
	return diagnosis(VersionMismatch, fix, "The script is version %d, and this Reprise needs version %d.", version, script.Version)
}

func liveTooOld(version string) Diagnosis {
	return diagnosis(VersionMismatch, "Update Live.", "Live %s is too old: Reprise needs %s or later.", version, link.OldestLive)
}
