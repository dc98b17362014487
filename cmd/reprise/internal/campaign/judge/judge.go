// Package judge decides whether Reprise kept its promises during a round of the fault campaign.
//
// What ran, on which object and when comes from the simulator's record. What was
// asked and answered comes from the clients' transcripts. The journal is used
// only to group writes and leases into operations; a write that ran and is in no
// operation counts against it. The judge runs nothing, so a round can be judged
// again from its folder.
package judge

import (
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

// Breach is a kind of broken promise.
type Breach string

// The breaches that are counted.
const (
	DoubleRun       Breach = "double runs"
	WrongTarget     Breach = "wrong targets"
	FalseOutcome    Breach = "false outcomes"
	LostRecord      Breach = "lost acknowledged records"
	OverwrittenEdit Breach = "overwritten edits"
	LeftBehind      Breach = "arms, solos or mutes left unreported"
	NeedlessUnknown Breach = "unknown without Live's death"
	Silence         Breach = "keeps that left no side audible"
	FalseChange     Breach = "changes reported that did not happen"
	MissedEdit      Breach = "edits that were missed"
	NotGivenBack    Breach = "notes or values that did not come back"
	GivenTwice      Breach = "notes that came back twice"
)

// Breaches lists every kind.
var Breaches = []Breach{
	DoubleRun, WrongTarget, FalseOutcome, LostRecord, OverwrittenEdit, LeftBehind, NeedlessUnknown,
	Silence, FalseChange, MissedEdit, NotGivenBack, GivenTwice,
}

// Finding is one broken promise.
type Finding struct {
	Breach Breach
	Detail string
}

// Verdict is what the evidence of a round shows.
type Verdict struct {
	Findings []Finding
	// MistakenClicks counts a known limit: selections by the producer that a lease took for Live's late move, and put back.
	MistakenClicks int
	// MistakenArms counts another: arms that the producer moved just as Live would, in the very tick in which Live selected a new track.
	MistakenArms int
	// Reports counts the answers of get_changes that were judged, and Edits the edits that they had to tell of.
	Reports, Edits int
	Recovered      Recovered
}

// operation is what the evidence says of one operation.
type operation struct {
	Entry
	// plan is the call that planned it, and asks are those that confirmed it or needed no plan.
	plan *Call
	asks []*Call
	args Args
	// calls are those that its writes made in Live.
	calls []Event
}

func (o *operation) String() string { return o.Name + " " + o.ID }

func (o *operation) is(names ...string) bool { return slices.Contains(names, o.Name) }

// makesCandidates is true of the operations that copy a track for a comparison.
func (o *operation) makesCandidates() bool {
	return o.is(api.PrepareInstrumentComparison.Name, api.AddComparisonCandidates.Name, api.RecoverWork.Name)
}

// sets is true of the operations that set values which a client has asked for.
func (o *operation) sets() bool {
	return o.is(api.SetTrack.Name, api.SetDeviceParameters.Name, api.RevertOperation.Name)
}

// acted returns when the operation first did something in Live.
func (o *operation) acted() (time.Time, bool) {
	if at := slices.IndexFunc(o.calls, Event.acts); at >= 0 {
		return o.calls[at].at(), true
	}
	return time.Time{}, false
}

type trial struct {
	Evidence
	operations map[string]*operation
	// owners holds the operation of each write and lease.
	owners map[string]*operation
	// objects holds the witness's event for each id that the script gave out.
	objects  map[string]Event
	outcomes map[string]api.Outcome
	truth    truth
	verdict  Verdict
}

// Judge finds every promise that the evidence shows to be broken.
func Judge(evidence Evidence) Verdict {
	t := &trial{Evidence: evidence, operations: map[string]*operation{}, owners: map[string]*operation{}, objects: map[string]Event{}}
	t.outcomes, t.truth = evidence.Outcomes(), truthOf(evidence.Record)
	t.gatherOperations()
	t.gatherRuns()
	t.judgeOutcomes()
	t.judgeRecords()
	t.judgeChanges()
	t.judgeRecoveries()
	t.replay()
	return t.verdict
}

func (t *trial) find(breach Breach, format string, args ...any) {
	if found := (Finding{breach, fmt.Sprintf(format, args...)}); !slices.Contains(t.verdict.Findings, found) {
		t.verdict.Findings = append(t.verdict.Findings, found)
	}
}

func (t *trial) operation(id string) *operation {
	if t.operations[id] == nil {
		t.operations[id] = &operation{Entry: Entry{ID: id}}
	}
	return t.operations[id]
}

func (t *trial) gatherOperations() {
	byToken := map[string]*operation{}
	for i := range t.Calls {
		call := &t.Calls[i]
		if o := byToken[call.Args.Token]; o != nil {
			o.asks = append(o.asks, call)
		} else if call.Reply != nil && call.Reply.Confirmation != nil {
			o = t.operation(call.Reply.OperationID)
			o.Name, o.plan, o.args, byToken[call.Reply.Confirmation.Token] = call.Name, call, call.Args, o
		}
	}
	claimed := map[*Call]bool{}
	for _, entry := range t.Journal {
		o := t.operation(entry.ID)
		o.Entry = entry
		for _, id := range slices.Concat(entry.Writes, entry.Leases) {
			t.owners[id] = o
		}
		if !o.is(api.Press.Name, api.Stop.Name) {
			continue
		}
		if entry.Client == OSCSurface {
			t.claimOSC(o, claimed)
		} else if call := t.unplannedCall(entry); call != nil {
			if claimed[call] {
				t.find(DoubleRun, "call %d of %s became two operations, one of them %s", call.Number, call.Client, o)
			}
			o.asks, o.args, claimed[call] = []*Call{call}, call.Args, true
		}
	}
}

// claimOSC gives an operation the earliest press that no other has. Presses have no ids, so only their number can be judged.
func (t *trial) claimOSC(o *operation, claimed map[*Call]bool) {
	if !slices.ContainsFunc(t.Record, func(e Event) bool { return e.acts() && slices.Contains(o.Writes, e.Write) }) {
		return
	}
	for at := range t.Calls {
		call := &t.Calls[at]
		if waited := o.StartedAt.Sub(call.Sent); call.Name == OSCPress && !claimed[call] && waited >= 0 && waited < pressLife {
			o.asks, claimed[call] = []*Call{call}, true
			return
		}
	}
}

// pressLife is how long after a press its operation may begin: it may wait behind a write until that is settled.
const pressLife = 15 * time.Second

// unplannedCall finds the call behind a press or a stop, which has no id until it is answered. A client makes one call at a time.
func (t *trial) unplannedCall(entry Entry) *Call {
	for at, call := range slices.Backward(t.Calls) {
		if call.Client == entry.Client && call.Name == entry.Name && !call.Sent.After(entry.StartedAt) {
			return &t.Calls[at]
		}
	}
	return nil
}

func (t *trial) gatherRuns() {
	began := map[string]Event{}
	for _, event := range t.Record {
		if event.Event == "id" {
			if first, given := t.objects[event.ID]; given && first.Serial != event.Serial {
				t.find(WrongTarget, "the id %s was given to two objects", event.ID)
			}
			t.objects[event.ID] = event
		}
		if !event.ours() || event.Write == "" {
			continue
		}
		if first, again := began[event.Write]; !again {
			began[event.Write] = event
		} else if event.Member == beginStep || event.Callback != first.Callback || event.PID != first.PID {
			t.find(DoubleRun, "%s ran again", event.Write)
		}
		if o := t.owners[event.Write]; o == nil {
			t.find(LostRecord, "%s ran, and the journal does not have it", event.Write)
		} else if event.Lease == "" {
			o.calls = append(o.calls, event)
		}
	}
}
