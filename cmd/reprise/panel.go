package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/pkg/browser"
	"github.com/skip2/go-qrcode"
	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/bridge/panel"
)

// browserPatience is how long an opener may take to fail. Some return only when the browser quits.
const browserPatience = 3 * time.Second

func newPanelCommand() *cobra.Command {
	var printOnly bool
	var listen string
	cmd := &cobra.Command{
		Use:   "panel",
		Short: "Open the producer's panel in a browser",
		Long: `Open the panel: switch between sounds, listen to captures, test blind and see what an agent did.
Its address holds the key to Live, so keep it to yourself.

With --listen, a tablet on your network can use the panel for as long as this command runs.`,
		Example: "  reprise panel\n  reprise panel --listen 0.0.0.0:0",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := homeDir()
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("listen") {
				return sharePanel(cmd.Context(), home, listen, cmd.OutOrStdout(), cmd.ErrOrStderr())
			}
			return openPanel(cmd.Context(), home, printOnly, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	cmd.Flags().BoolVar(&printOnly, "print", false, "print the address and open nothing")
	cmd.Flags().StringVar(&listen, "listen", "", "admit a tablet at `HOST:PORT`, such as 0.0.0.0:0; traffic is not encrypted")
	cmd.MarkFlagsMutuallyExclusive("print", "listen")
	return cmd
}

// runningDaemon starts the daemon of a home if need be, and returns its address.
func runningDaemon(ctx context.Context, home string) (daemon.Address, error) {
	self, err := os.Executable()
	if err != nil {
		return daemon.Address{}, fmt.Errorf("find this program: %w", err)
	}
	return client.New(home, client.Options{Executable: self}).Address(ctx)
}

// openPanel opens a home's panel in the browser, or else prints its address to out.
func openPanel(ctx context.Context, home string, printOnly bool, out, notices io.Writer) error {
	running, err := runningDaemon(ctx, home)
	if err != nil {
		return err
	}
	address := panel.Address(running.URL, running.Token)
	if !printOnly {
		if err = openBrowser(address); err == nil {
			fmt.Fprintln(notices, "The panel is opening in your browser. If it does not, `reprise panel --print` gives its address.")
			return nil
		}
		fmt.Fprintf(notices, "No browser could be opened (%s). Open this address, and keep it to yourself:\n", safeText(err.Error()))
	}
	_, err = fmt.Fprintln(out, address)
	return err
}

func openBrowser(address string) error {
	// With no display, an opener would start a text browser in this terminal.
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display")
	}
	browser.Stdout, browser.Stderr = nil, nil
	opened := make(chan error, 1)
	go func() { opened <- browser.OpenURL(address) }()
	select {
	case err := <-opened:
		return err
	case <-time.After(browserPatience):
		return nil
	}
}

// sharePanel admits other devices until ctx ends. The daemon itself is left as it is.
func sharePanel(ctx context.Context, home, listen string, out, notices io.Writer) error {
	if _, _, err := net.SplitHostPort(listen); err != nil {
		return fmt.Errorf("--listen: %q is not HOST:PORT, such as 0.0.0.0:0", listen)
	}
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()
	bound := listener.Addr().(*net.TCPAddr)
	urls, err := daemon.URLs(bound)
	if err != nil {
		return err
	}
	if len(urls) == 0 {
		return errors.New("--listen: this computer is on no network that a tablet could reach")
	}
	if _, err := runningDaemon(ctx, home); err != nil {
		return err
	}
	door := panel.NewDoor(client.New(home, client.Options{NoStart: true}).Address)
	if err := printQRCode(notices, panel.Address(urls[0], door.Token())); err != nil {
		return err
	}
	fmt.Fprintln(notices, "Scan the code with the tablet's camera, or open:")
	for _, url := range urls {
		fmt.Fprintln(out, panel.Address(url, door.Token()))
	}
	if bound.IP.IsLoopback() {
		fmt.Fprintln(notices, "\nOnly this computer can reach that address. For a tablet, use --listen 0.0.0.0:0.")
	}
	fmt.Fprintln(notices, "\nWarning: traffic is not encrypted. Anyone who can watch this network can control Live\n"+
		"until you press Ctrl-C here, which shuts the tablet out and makes this address worthless.")
	return door.Serve(ctx, listener)
}

func printQRCode(w io.Writer, address string) error {
	code, err := qrcode.New(address, qrcode.Low)
	if err != nil {
		return fmt.Errorf("draw QR code: %w", err)
	}
	for line := range strings.Lines(code.ToSmallString(false)) {
		line = strings.TrimSuffix(line, "\n")
		if isTerminal(w) && runtime.GOOS != "windows" {
			line = "\x1b[97;40m" + line + "\x1b[0m" // a light theme would otherwise invert it
		}
		fmt.Fprintln(w, line)
	}
	return nil
}
