package web

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle(wire.OperationPath+"{operation}", s.withToken(s.serveOperation))
	mux.Handle(wire.SocketPath, s.withToken(only(http.MethodGet, s.serveSocket)))
	mux.Handle(wire.ShutdownPath, s.withToken(only(http.MethodPost, s.serveShutdown)))
	mux.Handle(wire.ProofPath, only(http.MethodGet, s.serveProof))
	for pattern, download := range s.Downloads {
		mux.Handle(pattern, s.withToken(only(http.MethodGet, download.ServeHTTP)))
	}
	mux.Handle(wire.OperationPath, s.withToken(notFound))
	mux.Handle("/v1", s.withToken(notFound))
	if s.Panel != nil {
		mux.Handle("/", only(http.MethodGet, s.Panel.ServeHTTP))
	} else {
		mux.HandleFunc("/", notFound)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.handlers.Add(1)
		defer s.handlers.Done()
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		if err := s.checkPlace(r); err != nil {
			WriteError(w, err)
		} else if r.Context().Value(surplus{}) != nil {
			header.Set("Connection", "close")
			WriteError(w, tooMany(maxConnections, "connections"))
		} else {
			mux.ServeHTTP(w, r)
		}
	})
}

func only(method string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method == method || r.Method == http.MethodHead && method == http.MethodGet {
			next(w, r)
			return
		}
		w.Header().Set("Allow", method)
		failure := api.Invalid("method", "must be %s", method)
		writeJSON(w, http.StatusMethodNotAllowed, failureBody(failure))
	}
}

func notFound(w http.ResponseWriter, r *http.Request) {
	WriteError(w, api.Errorf(api.CodeNotFound, "there is nothing at %.80q", r.URL.Path).WithNext("POST /v1/get_live_state"))
}

func (s *server) serveOperation(w http.ResponseWriter, r *http.Request) {
	op, err := offered(r.PathValue("operation"), api.HTTP)
	if err != nil {
		WriteError(w, err)
		return
	}
	only(http.MethodPost, func(w http.ResponseWriter, r *http.Request) { s.post(w, r, op) })(w, r)
}

func (s *server) post(w http.ResponseWriter, r *http.Request, op *api.Operation) {
	if r.ContentLength > api.MaxRequestBytes {
		refuseBody(w, r)
		return
	}
	args, err := io.ReadAll(io.LimitReader(r.Body, api.MaxRequestBytes+1))
	if len(args) > api.MaxRequestBytes {
		refuseBody(w, r)
		return
	}
	if err != nil {
		WriteError(w, api.Invalid("arguments", "did not arrive whole: %w", err))
		return
	}
	caller := api.Caller{Client: clientName(r.Header.Get(wire.ClientHeader), "http"), Surface: api.HTTP}
	reply, err := s.call(r.Context(), caller, op, args)
	if err != nil {
		WriteError(w, err)
		return
	}
	writeJSON(w, http.StatusOK, reply)
}

// refuseBody answers at once and then takes the rest, as many clients read no reply until they have sent everything.
// Any failure here means that the client has gone.
func refuseBody(w http.ResponseWriter, r *http.Request) {
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	w.Header().Set("Connection", "close")
	WriteError(w, wire.TooLarge())
	_ = control.Flush()
	_, _ = io.CopyN(io.Discard, r.Body, maxDiscardBytes)
}

func (s *server) serveShutdown(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, []byte("{}"))
	s.stop()
}

func (s *server) serveProof(w http.ResponseWriter, r *http.Request) {
	body, err := api.Encode(wire.Prove(s.Token, r.URL.Query().Get("nonce")))
	if err != nil {
		WriteError(w, err)
		return
	}
	writeJSON(w, http.StatusOK, body)
}

// WriteError answers a request with err as the daemon's error body.
func WriteError(w http.ResponseWriter, err error) {
	failure := api.AsError(err)
	status := failure.HTTPStatus()
	if _, crowded := errors.AsType[crowdedError](failure); crowded {
		status = http.StatusTooManyRequests
	}
	writeJSON(w, status, failureBody(failure))
}

// writeJSON has nobody to tell of a failure: it means that the client has gone.
func writeJSON(w http.ResponseWriter, status int, body []byte) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(ioTimeout))
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)+1))
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n'))
}
