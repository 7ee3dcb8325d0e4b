package mcpserver

import (
	"encoding/json"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// refusal is a JSON-RPC error. This file holds every one that a client can get.
type refusal mcp.JSONRPCErrorDetails

var (
	notJSON        = &refusal{Code: mcp.PARSE_ERROR, Message: "The message is not valid JSON in UTF-8."}
	tooLong        = &refusal{Code: mcp.INVALID_REQUEST, Message: "The message is longer than 1 MiB."}
	batch          = &refusal{Code: mcp.INVALID_REQUEST, Message: "Batches are not supported. Send one message at a time."}
	invalidID      = &refusal{Code: mcp.INVALID_REQUEST, Message: "The id must be a string or a number, of at most 1 KiB."}
	invalidRequest = &refusal{Code: mcp.INVALID_REQUEST, Message: "The message is not a valid MCP request."}
	unknownMethod  = &refusal{Code: mcp.METHOD_NOT_FOUND, Message: "Unknown method."}
	unknownTool    = &refusal{Code: mcp.INVALID_PARAMS, Message: "Unknown tool."}
	invalidParams  = &refusal{Code: mcp.INVALID_PARAMS, Message: "The params are not valid for this method and protocol version."}
	internalError  = &refusal{Code: mcp.INTERNAL_ERROR, Message: "Internal error."}
	unknownVersion = &refusal{
		Code:    mcp.UNSUPPORTED_PROTOCOL_VERSION,
		Message: "Unsupported protocol version.",
		Data:    mcp.UnsupportedProtocolVersionData{Supported: mcp.ValidProtocolVersions},
	}
)

// reword returns the refusal that stands for an error of mcp-go's.
func reword(cause mcp.JSONRPCErrorDetails) *refusal {
	switch cause.Code {
	case mcp.PARSE_ERROR, mcp.INVALID_REQUEST:
		return invalidRequest
	case mcp.METHOD_NOT_FOUND:
		return unknownMethod
	case mcp.INVALID_PARAMS:
		if strings.HasSuffix(cause.Message, server.ErrToolNotFound.Error()) {
			return unknownTool
		}
		return invalidParams
	case mcp.UNSUPPORTED_PROTOCOL_VERSION:
		return unknownVersion
	default:
		return internalError
	}
}

// reply returns r as the answer to the request with that id, which is nil if unknown.
func (r *refusal) reply(id json.RawMessage) []byte {
	line := append(openReply(id, 0), `"error":`...)
	return closeReply(appendJSON(line, r))
}
