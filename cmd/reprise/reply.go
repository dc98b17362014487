package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/live/fault"
)

// cliName is what the journal calls the command line.
const cliName = "cli"

// newClient returns a client that starts this very program as the daemon.
func newClient(name string) (*client.Client, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, api.Errorf(api.CodeDaemonUnavailable, "find this program: %w", err)
	}
	return newClientStarting(self, name)
}

func newClientStarting(program, name string) (*client.Client, error) {
	home, err := homeDir()
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return nil, refusal
	} else if fault.Is(err, fault.StorageFailed) {
		return nil, api.Errorf(api.CodeStorageFailed, "%w", err).WithNext(fault.From(err).Next)
	} else if err != nil {
		return nil, api.Errorf(api.CodeDaemonUnavailable, "%w", err).WithNext(fixHome)
	}
	return client.New(home, client.Options{Name: name, Executable: program}), nil
}

// printJSON writes a body on one line, or indented on a terminal.
func printJSON(w io.Writer, body []byte) error {
	var shaped bytes.Buffer
	err := json.Compact(&shaped, body)
	if isTerminal(w) {
		shaped.Reset()
		err = json.Indent(&shaped, body, "", "  ")
	}
	if err != nil {
		return fmt.Errorf("print reply: %w", err)
	}
	_, err = fmt.Fprintln(w, safeJSON(shaped.String()))
	return err
}

// printReply writes the body that HTTP gives for a reply or for a failure.
func printReply(w io.Writer, reply []byte, failure error) error {
	if failure == nil {
		return printJSON(w, reply)
	}
	body, err := api.Encode(api.Failure{Error: api.AsError(failure)})
	if err == nil {
		err = printJSON(w, body)
	}
	if err != nil {
		return errors.Join(failure, err)
	}
	return errReported
}

func withJSONFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("json", false, "print JSON for scripts, errors too")
	return cmd
}

func wantsJSON(cmd *cobra.Command) bool { return cmd.Flag("json").Value.String() == "true" }

// view shows one operation's reply: as a page for people, or with --json as HTTP gives it.
func view[In, Out any](cmd *cobra.Command, op api.Op[In, Out], in In, show func(*page, Out)) error {
	var reply []byte
	daemon, err := newClient(cliName)
	if err == nil {
		reply, err = fetch(cmd.Context(), daemon, op.Name, in)
	}
	return present(cmd, reply, err, show)
}

// present is view for a call that has been made.
func present[Out any](cmd *cobra.Command, reply []byte, err error, show func(*page, Out)) error {
	if wantsJSON(cmd) {
		return printReply(cmd.OutOrStdout(), reply, err)
	}
	if err != nil {
		return err
	}
	var out Out
	if err := json.Unmarshal(reply, &out); err != nil {
		return fmt.Errorf("decode reply: %w", err)
	}
	var p page
	show(&p, out)
	return p.write(cmd.OutOrStdout())
}

// fetch returns a reply as the daemon wrote it, with any fields that this build does not know.
func fetch(ctx context.Context, conn client.Conn, name string, in any) ([]byte, error) {
	args, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	return conn.CallRaw(ctx, name, args)
}

func pageFlags(cmd *cobra.Command) *api.Page {
	var paging api.Page
	cmd.Flags().IntVar(&paging.Limit, "limit", 0, fmt.Sprintf("how many to list (default %d)", api.DefaultLimit))
	cmd.Flags().StringVar(&paging.Cursor, "cursor", "", "where to go on from, as the last page said")
	return &paging
}

func optionalArg(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
