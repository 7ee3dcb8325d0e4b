package mcpserver

import (
	"encoding/json"
	"strconv"

	"github.com/mark3labs/mcp-go/mcp"
)

// envelopeBytes is room for what a reply holds beside its id and content.
const envelopeBytes = 256

// toolStyle is what servers' tool results differ in.
type toolStyle struct {
	preface       string // of the text
	statesSuccess bool   // with "isError":false
}

func resultReply(id json.RawMessage, result any, style toolStyle) []byte {
	if called, ok := result.(*mcp.CallToolResult); ok {
		return toolReply(id, called, style)
	}
	line := append(openReply(id, 0), `"result":`...)
	return closeReply(appendJSON(line, result))
}

// toolReply splices in a tool's JSON, as structured content and as text.
// mcp-go's encoder would scan each copy twice more.
func toolReply(id json.RawMessage, result *mcp.CallToolResult, style toolStyle) []byte {
	content := result.RawStructuredContent
	line := openReply(id, len(content)*9/4) // two copies, one with its quotes escaped
	line = append(line, `"result":{"content":[{"type":"text","text":`...)
	line = appendJSON(line, style.preface+string(content))
	line = append(line, `}],"structuredContent":`...)
	line = append(line, content...)
	if result.IsError || style.statesSuccess {
		line = strconv.AppendBool(append(line, `,"isError":`...), result.IsError)
	}
	if result.ResultType != "" {
		line = appendJSON(append(line, `,"resultType":`...), result.ResultType)
	}
	if result.Meta != nil {
		line = appendJSON(append(line, `,"_meta":`...), result.Meta.AdditionalFields)
	}
	return closeReply(append(line, '}'))
}

func openReply(id json.RawMessage, room int) []byte {
	if id == nil {
		id = json.RawMessage("null")
	}
	line := make([]byte, 0, envelopeBytes+len(id)+room)
	line = append(line, `{"jsonrpc":"2.0","id":`...)
	return append(append(line, id...), ',')
}

func closeReply(line []byte) []byte { return append(line, "}\n"...) }

// appendJSON encodes a value that the server made, so a failure is a bug.
func appendJSON(line []byte, value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return append(line, encoded...)
}
