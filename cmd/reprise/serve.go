package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/bridge/events"
	"github.com/reprise-live/reprise/bridge/panel"
	"github.com/reprise-live/reprise/bridge/web"
)

const (
	logFile      = "daemon.log"
	logMegabytes = 5
	logBackups   = 2
	homeCheck    = 2 * time.Second
)

var errHomeLost = errors.New("the home folder was removed")

func newServeCommand() *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the daemon",
		Long: `Run the daemon in the foreground. Other commands start it by themselves when they need it.
Once it is ready, daemon.json in the home holds its url, token and pid. It logs to daemon.log.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := homeDir()
			if err != nil {
				return err
			}
			return serve(cmd.Context(), home, listen, cmd.ErrOrStderr(), openBridge)
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:0",
		"`HOST:PORT` to listen on; port 0 keeps the last one if it is free, and 0.0.0.0 admits other devices")
	return cmd
}

func serve(ctx context.Context, home, listen string, notices io.Writer, open opener) (err error) {
	owner, err := daemon.Claim(ctx, home)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, owner.Release()) }()
	listener, err := owner.Listen(listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()

	logs := &lumberjack.Logger{Filename: filepath.Join(home, logFile), MaxSize: logMegabytes, MaxBackups: logBackups}
	defer logs.Close()
	site := web.Config{Feed: events.NewFeed(), Token: owner.Token(), Log: slog.New(slog.NewTextHandler(logs, nil))}
	site.Panel = panel.Handler()
	site.Log.Info("starting", "version", version(), "pid", os.Getpid())
	defer func() { site.Log.Info("stopped", "error", err) }()
	operations, err := open(home, &site)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, operations.Close()) }()
	site.Backend = operations

	address, err := owner.Announce(listener.Addr(), buildLine())
	if err != nil {
		return err
	}
	site.Log.Info("ready", "url", address.URL)
	printListening(notices, address)

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go watchHome(ctx, owner, stop)
	if err := web.Serve(ctx, listener, site); err != nil || !errors.Is(context.Cause(ctx), errHomeLost) {
		return err
	}
	return errHomeLost
}

func printListening(w io.Writer, address daemon.Address) {
	fmt.Fprintf(w, "Reprise is listening on %s (pid %d).\n", address.URL, address.PID)
	if len(address.NetworkURLs) > 0 {
		fmt.Fprintf(w, "Warning: other devices can reach it at %s. Traffic is not encrypted:\n"+
			"anyone who can watch this network can take the token and control Live.\n", strings.Join(address.NetworkURLs, ", "))
	}
}

func watchHome(ctx context.Context, owner *daemon.Owner, stop context.CancelCauseFunc) {
	for !owner.Lost() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(homeCheck):
		}
	}
	stop(errHomeLost)
}
