package simtest

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"time"
)

func (p *Process) meetHand(listener *net.TCPListener, secret string) (err error) {
	deadline := time.Now().Add(patience)
	if err := listener.SetDeadline(deadline); err != nil {
		return err
	}
	if p.conn, err = listener.Accept(); err != nil {
		return err
	}
	if err := p.conn.SetDeadline(deadline); err != nil {
		return err
	}
	p.replies = bufio.NewReader(p.conn)
	var said string
	if err := p.receive(&said); err != nil {
		return err
	}
	if said != secret {
		return errors.New("another program connected in the hand's place")
	}
	return nil
}

// SeeInto evaluates a Python expression on Live's main thread and decodes its value, as JSON, into v.
func (p *Process) SeeInto(expression string, v any) error { return p.run("eval", expression, v) }

// ByHand runs Python statements on Live's main thread, as one action of the producer.
// Names that they assign are kept for later calls.
func (p *Process) ByHand(statements string) error { return p.run("exec", statements, new(any)) }

func (p *Process) run(mode, source string, v any) error {
	p.requests.Lock()
	defer p.requests.Unlock()
	err := p.conn.SetDeadline(time.Now().Add(patience))
	if err == nil {
		err = json.NewEncoder(p.conn).Encode([]string{mode, source})
	}
	if err != nil {
		return fmt.Errorf("in Live, %s: %w: %w", source, ErrGone, err)
	}
	if err := p.receive(v); err != nil {
		return fmt.Errorf("in Live, %s: %w", source, err)
	}
	return nil
}

func (p *Process) receive(v any) error {
	line, err := p.replies.ReadBytes('\n')
	if err != nil {
		p.conn.Close() // a late reply must not answer the next request, and this ends Live
		return fmt.Errorf("%w: %w", ErrGone, err)
	}
	var reply struct {
		Value json.RawMessage
		Error string
	}
	if err := json.Unmarshal(line, &reply); err != nil {
		return err
	}
	if reply.Error != "" {
		return errors.New(reply.Error)
	}
	return json.Unmarshal(reply.Value, v)
}
