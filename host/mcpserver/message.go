package mcpserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"
)

// MaxMessageBytes is the length of the longest message that is answered.
const MaxMessageBytes = 1 << 20

const maxIDBytes = 1 << 10

// message is as much of a JSON-RPC message as a transport needs to route it.
type message struct {
	text   []byte
	method mcp.MCPMethod
	id     json.RawMessage // as sent, so that a reply repeats it exactly
}

// wantsAnswer is false for notifications and responses. They never reach
// mcp-go, whose one table of running requests lets any caller cancel any other's.
func (m message) wantsAnswer() bool { return m.id != nil }

// cancels returns the id of the request that m withdraws, or nil.
func (m message) cancels() json.RawMessage {
	var notification struct {
		Params struct {
			RequestID json.RawMessage `json:"requestId"`
		} `json:"params"`
	}
	if m.method != mcp.MethodNotificationCancelled || json.Unmarshal(m.text, &notification) != nil {
		return nil
	}
	return notification.Params.RequestID
}

// parseMessage reads text's envelope. Beside a refusal, the message has an id
// only if text has one that is fit to repeat.
func parseMessage(text []byte) (message, *refusal) {
	var envelope struct {
		Method mcp.MCPMethod   `json:"method"`
		ID     json.RawMessage `json:"id"`
		Result json.RawMessage `json:"result"`
		Error  json.RawMessage `json:"error"`
	}
	err := json.Unmarshal(text, &envelope)
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed || !utf8.Valid(text) {
		return message{}, notJSON
	}
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")):
		return message{}, batch
	case envelope.Method == "" && (envelope.Result != nil || envelope.Error != nil):
		return message{}, nil // answering a response could start an endless exchange
	case envelope.ID != nil && !validID(envelope.ID):
		return message{}, invalidID
	case err != nil || envelope.Method == "":
		return message{id: envelope.ID}, invalidRequest
	}
	return message{text: text, method: envelope.Method, id: envelope.ID}, nil
}

func validID(id json.RawMessage) bool {
	first := id[0]
	return len(id) <= maxIDBytes && (first == '"' || first == '-' || '0' <= first && first <= '9')
}
