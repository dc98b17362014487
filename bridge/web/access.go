package web

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/gorilla/websocket"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

// checkPlace keeps out other sites' pages, which a browser lets reach loopback.
func (s *server) checkPlace(r *http.Request) error {
	if !s.ownHost(r.Host) {
		return api.Errorf(api.CodeForbidden, "Host %.80q is not this computer's address", r.Host)
	}
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) {
			return api.Errorf(api.CodeForbidden, "Origin %.80q is not this daemon", origin)
		}
	}
	return nil
}

// ownHost accepts no name but localhost: whoever controls a name can point it here.
func (s *server) ownHost(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	ip := net.ParseIP(host)
	if strings.EqualFold(host, "localhost") || ip.IsLoopback() {
		return true
	}
	if ip == nil || !s.shared {
		return false
	}
	own, err := net.InterfaceAddrs() // read each time, since laptops change networks
	return err == nil && slices.ContainsFunc(own, func(address net.Addr) bool {
		network, ok := address.(*net.IPNet)
		return ok && network.IP.Equal(ip)
	})
}

func (s *server) withToken(next http.HandlerFunc) http.HandlerFunc {
	want := sha256.Sum256([]byte(s.Token))
	return func(w http.ResponseWriter, r *http.Request) {
		if got := sha256.Sum256([]byte(presentedToken(r))); subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			WriteError(w, api.Errorf(api.CodeUnauthorized, "the token is missing or wrong"))
			return
		}
		next(w, r)
	}
}

func presentedToken(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	// A browser can set no other header on a WebSocket.
	for _, protocol := range websocket.Subprotocols(r) {
		if token, ok := strings.CutPrefix(protocol, wire.TokenProtocol); ok {
			return token
		}
	}
	return ""
}

// clientName is what a client calls itself, made fit for the journal.
func clientName(given, fallback string) string {
	name := []rune(strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, given)))
	if len(name) == 0 {
		return fallback
	}
	return string(name[:min(len(name), maxClientName)])
}
