// Package agent is a client that does seeded random work, and is confused by interruptions as an agent is.
//
// It confirms a token again, plans the same thing again, and takes up the last
// call of the client that was killed before it. Whatever it asks and is told
// about a write is in its transcript before it acts on it.
package agent

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
)

// FavourFile is a file in a round's folder. Agents choose the operation that it names more often.
// The campaign uses it to steer work into a crash point.
const FavourFile = "favour"

// Brief says who an agent is.
type Brief struct {
	Dir, Home string
	Name      string
	// After is the client whose place this one takes.
	After string
	Seed  uint64
	// Socket makes it call over a WebSocket, whose plans die with the connection, and not over HTTP.
	Socket bool
	// OSCPort is where the round's daemon is to listen for presses, on this computer.
	OSCPort int
}

type agent struct {
	Brief
	ctx        context.Context
	chance     *rand.Rand
	daemon     *client.Client
	session    *client.Session
	transcript *Transcript
	named      int
	// checkpoint is the last one that this agent saved.
	checkpoint string
	// err is the first failure of the transcript, which ends the work.
	err error
}

// Run works until ctx ends.
func Run(ctx context.Context, brief Brief) error {
	a := &agent{Brief: brief, ctx: ctx, chance: rand.New(rand.NewPCG(brief.Seed, 0))}
	a.daemon = client.New(brief.Home, client.Options{Name: brief.Name, NoStart: true})
	var err error
	if a.transcript, err = NewTranscript(brief.Dir, brief.Name, a.daemon); err != nil {
		return err
	}
	defer a.transcript.Close()
	if err := a.takeOver(); err != nil {
		return err
	}
	for ctx.Err() == nil && a.err == nil {
		a.think(120 * time.Millisecond)
		favoured, _ := os.ReadFile(filepath.Join(brief.Dir, FavourFile)) // there may be none
		a.work(string(favoured))
	}
	return a.err
}

// takeOver repeats the last confirmation of the client before, not knowing whether it went through.
func (a *agent) takeOver() error {
	if a.After == "" {
		return nil
	}
	calls, err := judge.ReadTranscript(judge.TranscriptPath(a.Dir, a.After))
	for at := len(calls) - 1; at >= 0; at-- {
		if last := calls[at]; last.Args.Token != "" {
			a.call(last.Name, last.Args)
			last.Args.Token = ""
			a.planAndConfirm(last.Name, last.Args)
			break
		}
	}
	return err
}

func (a *agent) think(atMost time.Duration) {
	time.Sleep(time.Duration(a.chance.Int64N(int64(atMost))))
}

func (a *agent) oneIn(n int) bool { return a.chance.IntN(n) == 0 }

func pick[T any](a *agent, from ...T) T { return from[a.chance.IntN(len(from))] }

func (a *agent) call(operation string, args judge.Args) *judge.Reply {
	if a.Socket {
		a.dial()
	}
	reply, err := a.transcript.Call(a.ctx, operation, args)
	if err != nil {
		a.err = err
		return &judge.Reply{}
	}
	return reply
}

// dial replaces a connection that has ended. While there is no daemon, calls go by HTTP and fail there.
func (a *agent) dial() {
	if a.session != nil {
		select {
		case <-a.session.Done():
		default:
			return
		}
	}
	a.session, a.transcript.Conn = nil, a.daemon
	if session, err := a.daemon.Dial(a.ctx, client.SessionOptions{}); err == nil {
		a.session, a.transcript.Conn = session, session
	}
}

// write plans and confirms. When that goes wrong, and now and then when it does not, it tries again.
func (a *agent) write(operation string, args judge.Args) {
	token, reply := a.planAndConfirm(operation, args)
	if token == "" {
		return
	}
	troubled := reply.Error != nil && reply.Error.Code != api.CodeGuardFailed
	if troubled || a.oneIn(6) {
		a.think(400 * time.Millisecond)
		again := args
		again.Token = token
		a.call(operation, again)
	}
	if troubled || a.oneIn(6) {
		a.planAndConfirm(operation, args)
	}
}

func (a *agent) planAndConfirm(operation string, args judge.Args) (token string, reply *judge.Reply) {
	if reply = a.call(operation, args); reply.Confirmation == nil {
		if reply.Error != nil && reply.Error.Code == api.CodeUnresolvedOperation {
			a.resume()
		}
		return "", reply
	}
	// The pause is the producer's chance to get between a plan and its confirmation.
	a.think(pick(a, 20*time.Millisecond, 20*time.Millisecond, 500*time.Millisecond))
	args.Token = reply.Confirmation.Token
	return args.Token, a.call(operation, args)
}
