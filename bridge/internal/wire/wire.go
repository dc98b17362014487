// Package wire holds what the web server and the Go client must agree on:
// routes, headers and JSON-RPC messages. docs/protocol.md describes them.
package wire

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/events"
)

// Routes and headers.
const (
	OperationPath = "/v1/"
	SocketPath    = "/v1/ws"
	ProofPath     = "/v1/daemon/proof"
	ShutdownPath  = "/v1/daemon/shutdown"

	ClientHeader  = "X-Reprise-Client"
	Protocol      = "reprise.v1"
	TokenProtocol = "reprise.token."
)

// The JSON-RPC version, and the methods that are not operations.
const (
	Version        = "2.0"
	MethodHello    = "hello"
	MethodCancel   = "cancel"
	MethodEvent    = "event"
	MethodProgress = "progress"
)

// The surfaces that a Hello may name.
const (
	SurfaceWebSocket = "websocket"
	SurfaceMCP       = "mcp"
)

// Message is a JSON-RPC request, response or notification.
type Message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

// Error is a JSON-RPC error. Data is the body that HTTP would have sent.
type Error struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data"`
}

// Hello introduces a client and says which events it wants.
type Hello struct {
	Client  string `json:"client,omitempty"`
	Surface string `json:"surface,omitempty"`
	Plain   bool   `json:"plain,omitempty"`
	Events  *bool  `json:"events,omitempty"`
	events.Position
}

// Welcome answers a Hello with the position that events continue from.
type Welcome struct {
	events.Position
	Resync bool `json:"resync"`
}

// Cancel ends the wait for a call.
type Cancel struct {
	ID json.RawMessage `json:"id"`
}

// Progress is about the call with this ID.
type Progress struct {
	ID json.RawMessage `json:"id"`
	api.Progress
}

// Proof shows that a server knows the token, and gives nothing of it away.
type Proof struct {
	Proof string `json:"proof"`
}

// Prove answers a client's nonce.
func Prove(token, nonce string) Proof {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(nonce))
	return Proof{hex.EncodeToString(mac.Sum(nil))}
}
