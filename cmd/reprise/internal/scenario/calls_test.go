package scenario

import (
	"context"
	"encoding/json"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

// try makes one call.
func try[In, Out any](r *rig, op api.Op[In, Out], in In) (Out, *api.Error) {
	out, err := client.Call(context.Background(), r.client, op, in)
	return out, api.AsError(err)
}

// call makes one call, which must succeed.
func call[In, Out any](r *rig, op api.Op[In, Out], in In) Out {
	r.t.Helper()
	out, err := try(r, op, in)
	require.Nil(r.t, err, op.Name)
	return out
}

// refused makes one call, which must fail with this code.
func refused[In, Out any](r *rig, code api.Code, op api.Op[In, Out], in In) api.Error {
	r.t.Helper()
	out, err := try(r, op, in)
	require.NotNil(r.t, err, "%s gave %+v", op.Name, out)
	require.Equal(r.t, code, err.Code, err.Message)
	return *err
}

func replyOf(out any) *api.WriteReply { return out.(interface{ Reply() *api.WriteReply }).Reply() }

// planned is a plan that has not been confirmed.
type planned[In, Out any] struct {
	r  *rig
	op api.Op[In, Out]
	// in has the token.
	in In
	id string
	*api.Plan
}

// plan asks for a plan, and must get one.
func plan[In, Out any](r *rig, op api.Op[In, Out], in In) planned[In, Out] {
	r.t.Helper()
	out := call(r, op, in)
	reply := replyOf(&out)
	require.NotNil(r.t, reply.Confirmation, "%s gave no plan: %+v", op.Name, reply)
	any(&in).(interface{ Confirming() *api.Confirm }).Confirming().ConfirmationToken = reply.Confirmation.Token
	return planned[In, Out]{r, op, in, reply.OperationID, reply.Plan}
}

func (p planned[In, Out]) confirm() (Out, *api.Error) { return try(p.r, p.op, p.in) }

// refused confirms, which must fail with this code.
func (p planned[In, Out]) refused(code api.Code) api.Error {
	p.r.t.Helper()
	return refused(p.r, code, p.op, p.in)
}

// walkAway confirms without waiting for the reply, which only a test that fails goes on to show.
func (p planned[In, Out]) walkAway() {
	replied := make(chan string, 1)
	go func() {
		out, err := p.confirm()
		text, _ := json.Marshal([]any{out, err})
		replied <- string(text)
	}()
	p.r.t.Cleanup(func() {
		if p.r.t.Failed() && len(replied) > 0 {
			p.r.t.Logf("%s had replied %s", p.op.Name, <-replied)
		}
	})
}

// applied confirms, and waits until the operation is applied.
func (p planned[In, Out]) applied() Out {
	p.r.t.Helper()
	out := call(p.r, p.op, p.in)
	operation := replyOf(&out).Operation
	if operation.Outcome == api.Running {
		operation = p.r.settled(p.id)
	}
	require.Equal(p.r.t, api.Applied, operation.Outcome, "%+v", operation.Error)
	return out
}

// do plans and confirms, and the operation must be applied.
func do[In, Out any](r *rig, op api.Op[In, Out], in In) Out {
	r.t.Helper()
	return plan(r, op, in).applied()
}
