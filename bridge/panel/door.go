package panel

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/bridge/internal/wire"
	"github.com/reprise-live/reprise/bridge/web"
)

// Door lets another device use a daemon that listens on loopback only, so
// nothing under way is interrupted to admit a tablet. It has a token of its own:
// the daemon's never crosses the network, and one that was overheard is
// worthless once the door has closed.
type Door struct {
	token string
	find  func(context.Context) (daemon.Address, error)
}

// NewDoor returns a door with a fresh token. find is asked for every request,
// so the door follows a daemon that restarts.
func NewDoor(find func(context.Context) (daemon.Address, error)) *Door {
	return &Door{token: rand.Text(), find: find}
}

// Token is the secret that the other device must present.
func (d *Door) Token() string { return d.token }

// Serve answers on listener until ctx ends, and then cuts every connection.
func (d *Door) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           http.HandlerFunc(d.answer),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    16 << 10,
		ErrorLog:          slog.NewLogLogger(slog.DiscardHandler, slog.LevelWarn),
		// Close leaves WebSockets open; they end with this context.
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("share the panel: %w", err)
	}
	return nil
}

func (d *Door) answer(w http.ResponseWriter, r *http.Request) {
	err := checkPlace(r)
	switch {
	case err != nil:
	case r.URL.Path == wire.ProofPath:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(wire.Prove(d.token, r.URL.Query().Get("nonce"))) // fails only if the client has gone
	case path.Clean(r.URL.Path) == wire.ShutdownPath:
		err = api.Errorf(api.CodeForbidden, "another device cannot stop the daemon").WithNext("reprise shutdown")
	default:
		err = d.forward(w, r)
	}
	if err != nil {
		web.WriteError(w, err)
	}
}

// checkPlace admits only the very address that was dialled: whoever controls a name can point it here.
func checkPlace(r *http.Request) error {
	dialled := fmt.Sprint(r.Context().Value(http.LocalAddrContextKey))
	foreign := func(origin string) bool { return origin != "http://"+r.Host }
	if r.Host != dialled && r.Host+":80" != dialled || slices.ContainsFunc(r.Header.Values("Origin"), foreign) {
		return api.Errorf(api.CodeForbidden, "the Host or Origin is not this panel's address").WithNext("Open the address that reprise panel printed.")
	}
	return nil
}

func (d *Door) admits(r *http.Request) bool {
	equal := func(got, want string) bool { return subtle.ConstantTimeCompare([]byte(got), []byte(want)) == 1 }
	return equal(r.Header.Get("Authorization"), "Bearer "+d.token) ||
		slices.ContainsFunc(websocket.Subprotocols(r), func(offered string) bool { return equal(offered, wire.TokenProtocol+d.token) })
}

// forward adds the daemon's token only to a request that showed the door's.
func (d *Door) forward(w http.ResponseWriter, r *http.Request) error {
	admitted := d.admits(r)
	if !admitted && strings.HasPrefix(r.URL.Path, wire.OperationPath) {
		return api.Errorf(api.CodeUnauthorized, "the token is missing or wrong").WithNext("Scan the code that reprise panel printed.")
	}
	address, err := d.find(r.Context())
	if err != nil {
		// The cause names folders of this computer, and the caller may be anyone.
		return api.Errorf(api.CodeDaemonUnavailable, "the daemon is not running").WithNext("reprise status")
	}
	target, err := url.Parse(address.URL)
	if err != nil {
		return fmt.Errorf("read the daemon's address: %w", err)
	}
	proxy := httputil.ReverseProxy{
		// A connection that is never reused gives net/http no occasion to send a request again.
		Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true},
		ErrorLog:  slog.NewLogLogger(slog.DiscardHandler, slog.LevelWarn),
		Rewrite: func(p *httputil.ProxyRequest) {
			p.SetURL(target)
			p.Out.Header.Del("Origin")
			p.Out.Header.Del("Authorization")
			if websocket.IsWebSocketUpgrade(r) {
				p.Out.Header.Set("Sec-WebSocket-Protocol", wire.Protocol)
			}
			if admitted {
				p.Out.Header.Set("Authorization", "Bearer "+address.Token)
			}
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			failure := api.Errorf(api.CodeDaemonUnavailable, "the daemon did not answer: %w", err)
			failure.Outcome = api.Unknown
			web.WriteError(w, failure)
		},
	}
	proxy.ServeHTTP(w, r)
	return nil
}
