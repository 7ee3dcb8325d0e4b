package gateway

import "encoding/json"

// Reply is a tool's result or error, as one line of JSON.
type Reply struct {
	JSON    []byte
	IsError bool
}

// refusal is a tool's error. Its text is fixed, so it cannot carry a value.
type refusal struct {
	Code    string  `json:"code"`
	Message string  `json:"message"`
	Issues  []issue `json:"issues,omitempty"`
}

var (
	errUnknownTool  = refusal{Code: "UNKNOWN_TOOL", Message: "Unknown tool."}
	errNotPermitted = refusal{Code: "NOT_PERMITTED", Message: "The caller's roles do not allow this call."}
	errUnavailable  = refusal{Code: "SOURCES_UNAVAILABLE", Message: "No source answered. Try again later; the server's log has the causes."}
	errCancelled    = refusal{Code: "CANCELLED", Message: "The call was cancelled."}
	errInternal     = refusal{Code: "INTERNAL", Message: "The server could not finish the call."}
)

func invalidArguments(issues []issue) *refusal {
	return &refusal{"INVALID_ARGUMENTS", "The arguments do not fit the tool's input schema.", issues}
}

func (r *refusal) reply() Reply {
	encoded, _ := json.Marshal(map[string]*refusal{"error": r}) // strings always encode
	return Reply{JSON: encoded, IsError: true}
}
