package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
	"github.com/reprise-live/reprise/live"
)

// The faults, but for those of packets, which are named after what was done to what.
const (
	clientKill  = "client killed"
	daemonKill  = "daemon killed at a random time"
	daemonCrash = "daemon killed at a crash point"
	liveKill    = "Live killed at a random time"
	liveCrash   = "Live killed inside a write"
	liveCleanup = "Live killed inside a lease's clean-up"
	quirkCrash  = "Live crashed by a quirk"
	reload      = "script reloaded"
	stall       = "Live stalled"
	longStall   = "Live stalled past a write's deadline"
)

// kills lists the faults that each have a quota.
var kills = []string{clientKill, daemonKill, daemonCrash, liveKill, liveCrash, reload}

// The work that has a quota or a share.
const (
	writesRun  = "writes that ran in Live"
	crashes    = "recovery: crashes that took work older than the timeline's delay"
	notesLost  = "recovery: notes lost"
	notesBack  = "recovery: notes that came back"
	valuesLost = "recovery: values lost"
	valuesBack = "recovery: values that came back"
)

// tally counts what was injected, what work went on meanwhile, and what was broken.
type tally struct {
	faults, work, quirks map[string]int
	findings             []judge.Finding
	rounds, cutShort     int
	took                 time.Duration
}

func tallyOf(quirks []string, injected map[string]int, evidence judge.Evidence) tally {
	verdict := judge.Judge(evidence)
	t := tally{faults: injected, work: map[string]int{}, quirks: map[string]int{}, rounds: 1, findings: verdict.Findings}
	t.work["selections by the producer that were taken for Live's, and put back"] = verdict.MistakenClicks
	t.work["arms by the producer that were taken for Live's, and put back"] = verdict.MistakenArms
	t.work["answers of get_changes that were judged"], t.work["edits that they had to tell of"] = verdict.Reports, verdict.Edits
	back := verdict.Recovered
	t.work[crashes], t.work["recovery: crashes after which Reprise had nothing to write"] = back.Crashes, back.ByLive
	t.work[notesLost], t.work[notesBack], t.work[valuesLost], t.work[valuesBack] = back.Notes, back.NotesBack, back.Values, back.ValuesBack
	for _, name := range quirks {
		t.quirks[name]++
	}
	killed := maps.Clone(evidence.Deaths)
	for _, event := range evidence.Record {
		switch {
		case event.Event == "packet":
			t.faults["packet: "+event.Cargo+", "+event.Fault]++
		case event.Event == "reload":
			t.faults[reload]++
		case event.Event == "stall" && event.Seconds > live.WriteDeadline.Seconds():
			t.faults[longStall]++
		case event.Event == "stall":
			t.faults[stall]++
		case event.Event == "crash" && !strings.HasPrefix(event.Reason, askedFor):
			t.faults[quirkCrash]++
			delete(killed, event.PID)
		case event.Event == "crash" && event.Write != "":
			t.faults[liveCrash]++
			delete(killed, event.PID)
		case event.Event == "crash":
			t.faults[liveCleanup]++
			delete(killed, event.PID)
		case event.Event == "save":
			t.work["saves by the producer"]++
		case event.Script == "Hand" && len(event.Changes) > 0:
			t.work["edits by the producer"]++
			if event.Member == "Song.View.selected_track" {
				t.work["selections by the producer"]++
			}
			if slices.ContainsFunc(event.Changes, func(c judge.Change) bool { return c.Field == "frozen" }) {
				t.work["edits by the producer that froze or unfroze a track"]++
			}
		case event.Script == "Hand" && (event.Member == "ClipSlot.fire" || event.Member == "Track.stop_all_clips"):
			t.work["clips launched or stopped by the producer"]++
		case event.Member == "Song.begin_undo_step" && event.Write != "":
			t.work[writesRun]++
		}
	}
	t.faults[liveKill] = len(killed)
	outcomes := evidence.Outcomes()
	for _, entry := range evidence.Journal {
		t.work["operations: "+string(outcomes[entry.ID])]++
		t.work[fmt.Sprintf("%s: %s", entry.Name, outcomes[entry.ID])]++
		if entry.Client == judge.OSCSurface {
			t.work["presses over OSC: "+string(outcomes[entry.ID])]++
		}
	}
	return t
}

func (t *tally) add(other tally) {
	merge := func(into *map[string]int, from map[string]int) {
		if *into == nil {
			*into = map[string]int{}
		}
		for name, count := range from {
			(*into)[name] += count
		}
	}
	merge(&t.faults, other.faults)
	merge(&t.work, other.work)
	merge(&t.quirks, other.quirks)
	t.findings, t.rounds = append(t.findings, other.findings...), t.rounds+other.rounds
	t.cutShort += other.cutShort
}

func sum(counts map[string]int) (n int) {
	for _, count := range counts {
		n += count
	}
	return n
}

func (t *tally) all() int { return sum(t.faults) }

func (t *tally) meets(faults, each int) bool {
	return t.all() >= faults && !slices.ContainsFunc(kills, func(kind string) bool { return t.faults[kind] < each })
}

func (t *tally) write(out io.Writer) {
	fmt.Fprintf(out, "%d faults in %d rounds under %d quirks, in %s\n", t.all(), t.rounds, len(t.quirks), t.took.Round(time.Second))
	if t.cutShort > 0 {
		fmt.Fprintf(out, "%d more rounds were cut short, and count for nothing\n", t.cutShort)
	}
	if lost := t.work[notesLost] + t.work[valuesLost]; lost > 0 {
		fmt.Fprintf(out, "%d of %d notes and values came back, after %d crashes\n", t.work[notesBack]+t.work[valuesBack], lost, t.work[crashes])
	}
	breaches := map[string]int{}
	for _, breach := range judge.Breaches {
		breaches[string(breach)] = 0
	}
	for _, finding := range t.findings {
		breaches[string(finding.Breach)]++
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, counts := range []map[string]int{t.faults, t.work, breaches} {
		fmt.Fprintln(table)
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			fmt.Fprintf(table, "%s\t%d\n", name, counts[name])
		}
	}
	_ = table.Flush() // there is nowhere else to say so
}
