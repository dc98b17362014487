package guard

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// Request is a call that would write.
type Request struct {
	Name string
	// Arguments is the call's arguments, without the token, in one canonical spelling.
	Arguments string
	Token     string
	Client    string
	// Session names the connection that a plan dies with. It is empty for HTTP.
	Session string
	// Progress, if set, is told as each step begins and when the last has ended. It must not block.
	Progress func(operationID string, done, total int, message say.Text)
}

// Plan is what an operation would do.
//
// When it is confirmed, the guard calls its Planner again under the write lock. The later plan runs if it has the
// same Basis and its Writes do the same work, and otherwise nothing does. A plan with neither must have the same Steps.
type Plan struct {
	Summary string
	// Steps are in plain words. The operation is applied once each of them is done.
	Steps    []string
	Warnings []string
	// Plain holds a person's wording of each step and warning that has an aside. [Plan.Say] fills it.
	Plain map[string]string
	// Present says that what was asked already holds, so there is nothing to confirm.
	Present bool
	// Set is the Set that the plan writes to. It is empty for a plan that only changes the store.
	Set handles.SetRef
	// Kind and Handle name the handle that the operation makes or changes, and so its Keeper.
	Kind, Handle string
	// Reading is what it was planned from. It gives the names and the old values of the operation's changes.
	Reading *live.Set

	// Writes are those that are known in advance, in order. All their guards hold when they are planned.
	Writes []Write
	// Basis is plain data: whatever else the person agrees to, such as what the writes that depend on receipts will act on.
	Basis any
	// Guarded says that the guards of Writes cover all that was read of Live. It is then planned again
	// only if another operation has acted meanwhile, which spares a switch a second reading.
	Guarded bool
	// Overtakes says that it need not wait for an operation that gives way; see [Run.GiveWay].
	Overtakes bool
	// Run carries out the steps; if it is nil, Writes are sent. Its context ends when the
	// operation is cancelled, and reads made in it wait for a busy Live.
	Run func(context.Context, *Run) error
}

// Say returns a text as Steps and Warnings hold it, and keeps its plain wording.
func (p *Plan) Say(text say.Text) string {
	if text.Plain != text.Full {
		if p.Plain == nil {
			p.Plain = map[string]string{}
		}
		p.Plain[text.Full] = text.Plain
	}
	return text.Full
}

// Warn adds those of some warnings that the plan lacks.
func (p *Plan) Warn(warnings ...say.Text) {
	for _, warning := range warnings {
		if !slices.Contains(p.Warnings, warning.Full) {
			p.Warnings = append(p.Warnings, p.Say(warning))
		}
	}
}

// Texts returns the plan's Steps or its Warnings in both their wordings.
func (p *Plan) Texts(sentences []string) (texts []say.Text) {
	for _, full := range sentences {
		texts = append(texts, say.Text{Full: full, Plain: cmp.Or(p.Plain[full], full)})
	}
	return texts
}

// recordedAsAutomation reports whether Live would record one of the writes as automation. The script would
// refuse that write, so the caller is told before confirming.
func (p *Plan) recordedAsAutomation() bool {
	return !p.Present && p.Reading != nil && p.Reading.Song.RecordsAutomation && slices.ContainsFunc(p.Writes, Write.Automatable)
}

// Planner makes a plan, and changes nothing in Live.
type Planner func(context.Context) (*Plan, error)

// Reply answers a Request: with a plan and its token, with Plan.Present, or with the operation.
type Reply struct {
	OperationID string
	Plan        *Plan
	Token       string
	ExpiresAt   time.Time
	// Operation is also set beside an error that is about a confirmed operation.
	Operation *handles.Operation
	// Warnings are those of the plan that ran.
	Warnings []say.Text
	// Readback has no State unless it was read during this call.
	Readback handles.Readback
	// Result is what the plan's Run passed to [Run.Keep].
	Result any
}

// offer is a plan that waits for its token.
type offer struct {
	operationID string
	request     Request
	planner     Planner
	plan        *Plan
	// commits is the guard's count from before the plan was made.
	commits uint64
	expires time.Time
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// Submit plans when the request has no token, and confirms when it has one.
func (g *Guard) Submit(ctx context.Context, request Request, planner Planner) (Reply, error) {
	if request.Token != "" {
		return g.confirm(ctx, request)
	}
	commits := g.commits.Load()
	plan, err := planner(ctx)
	if fault.Is(err, fault.LiveBusy) {
		err = cmp.Or(g.unanswered(request.Name), err)
	}
	if err == nil && plan.recordedAsAutomation() {
		return Reply{}, fault.New(fault.NotEligible, live.RecordingAutomation)
	}
	if err == nil && plan.Kind != "" && plan.Handle != "" && (plan.Present || plan.Set.Epoch == "") {
		if err := g.established(plan); err != nil {
			return Reply{}, err
		}
	}
	if err != nil || plan.Present {
		return Reply{Plan: plan}, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	// A connection that closed meanwhile has had its plans voided already, so this one must not outlive it.
	if err := context.Cause(ctx); err != nil {
		return Reply{}, err
	}
	now := time.Now()
	maps.DeleteFunc(g.plans, func(_ string, o *offer) bool { return now.After(o.expires) })
	if len(g.plans) >= maxOpenPlans {
		return Reply{}, fault.New(fault.LimitExceeded, "%d plans are waiting to be confirmed, which is the limit; each lapses after a minute", maxOpenPlans)
	}
	token, made := rand.Text(), &offer{handles.NewID("op"), request, planner, plan, commits, now.Add(tokenLife)}
	g.plans[hashOf(token)] = made
	return Reply{OperationID: made.operationID, Plan: plan, Token: token, ExpiresAt: made.expires}, nil
}

// EndSession voids the plans of a connection that has closed.
func (g *Guard) EndSession(session string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.DeleteFunc(g.plans, func(_ string, o *offer) bool { return session != "" && o.request.Session == session })
}

var withoutToken = say.Aside("without confirmationToken")

func expired(why string) error {
	return fault.New(fault.PlanExpired, "%s; nothing ran. Plan again%s", why, withoutToken)
}

func (g *Guard) confirm(ctx context.Context, request Request) (Reply, error) {
	hash := hashOf(request.Token)
	run, used, err := g.redeem(hash, request)
	if err != nil {
		return Reply{}, err
	}
	if run != nil {
		g.start(run, true)
		return g.wait(ctx, run)
	}
	if used == nil {
		found, err := handles.Operations(g.config.Store, handles.Query{TokenHash: hash})
		if err != nil {
			return Reply{}, err
		}
		if len(found) == 0 {
			return Reply{}, expired("this token is unknown, or died with its minute, its connection or its daemon")
		}
		used = found[0]
	} else if stored, err := g.Operation(used.ID); err == nil {
		used = stored // one that cannot be stored is halted, and sends nothing
	}
	if used.Name != request.Name || used.CallHash != "" && used.CallHash != hashOf(request.Arguments) {
		return Reply{}, fault.New(fault.PlanMismatch, "this token was used for another call, which became an operation%s: %s; "+
			"this call did not run. Plan it%s", say.Aside("%s", used.ID), used.Summary, withoutToken)
	}
	return Reply{OperationID: used.ID, Operation: used},
		fault.New(fault.PlanUsed, "this token has been used, and nothing ran again; that operation is %s", used.Outcome).WithNext("get_operation")
}

// redeem turns a token into a run, once. For a token whose run is still in memory it returns that record.
func (g *Guard) redeem(hash string, request Request) (*Run, *handles.Operation, error) {
	conn, _ := g.lives.current() // without one, no plan for Live can be confirmed
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, run := range g.runs {
		if operation := run.Operation(); operation.TokenHash == hash {
			return nil, operation, nil
		}
	}
	made := g.plans[hash]
	switch {
	case made == nil || time.Now().After(made.expires):
		return nil, nil, nil
	case made.request.Name != request.Name || made.request.Arguments != request.Arguments:
		return nil, nil, fault.New(fault.PlanMismatch, "this token is for %s with the arguments %s", made.request.Name, made.request.Arguments)
	case made.plan.Set.Epoch != "" && (conn == nil || conn.Epoch != made.plan.Set.Epoch):
		delete(g.plans, hash)
		return nil, nil, expired("the Set that this was planned for is no longer the one in use")
	case g.queued >= maxQueued:
		return nil, nil, fault.New(fault.LimitExceeded, "%d operations are waiting to run, which is the limit", maxQueued).WithNext("get_operation")
	}
	run, err := g.admit(made.operationID, hash, request, made.plan, conn)
	if err == nil {
		run.offer = made
		delete(g.plans, hash)
		g.queued++
	}
	return run, nil, err
}
