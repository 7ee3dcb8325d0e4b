// Package mcpserver serves a gateway's tools over the Model Context Protocol.
//
// mcp-go speaks the protocol. This package frames its messages, and words every
// error itself, because the library's errors quote what the caller sent.
package mcpserver

import (
	"context"
	"log/slog"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/scrim/host/access"
	"example.com/scrim/host/gateway"
)

// Gateway is what a Server needs of a [gateway.Gateway].
type Gateway interface {
	Tools() []gateway.Tool
	Call(ctx context.Context, caller access.Caller, tool string, arguments []byte) gateway.Reply
}

// Server answers MCP requests. It keeps nothing about a caller between them.
type Server struct {
	gateway  Gateway
	protocol *server.MCPServer
	log      *slog.Logger
}

// New returns a server for g's tools, which reports version to its clients.
func New(g Gateway, version string, log *slog.Logger) *Server {
	s := &Server{gateway: g, log: log}
	s.protocol = server.NewMCPServer("scrim", version,
		server.WithInstructions(gateway.Instructions),
		server.WithToolCapabilities(false), // the list never changes
	)
	for _, tool := range g.Tools() {
		s.protocol.AddTool(describe(tool), s.callTool)
	}
	return s
}

func describe(tool gateway.Tool) mcp.Tool {
	return mcp.Tool{
		Name:            tool.Name,
		Title:           tool.Title,
		Description:     tool.Description,
		RawInputSchema:  tool.Input,
		RawOutputSchema: tool.Output,
		Annotations: mcp.ToolAnnotation{
			Title:           tool.Title,
			ReadOnlyHint:    new(true),
			DestructiveHint: new(false),
			IdempotentHint:  new(true),
			OpenWorldHint:   new(false),
		},
	}
}

type callerKey struct{}

// answer returns the reply to a request, as one line. Every transport calls it.
func (s *Server) answer(ctx context.Context, caller access.Caller, request message) (reply []byte) {
	defer func() {
		if recover() != nil {
			// A panic's value may hold a record, so it is not logged.
			s.log.Error("a request panicked")
			reply = internalError.reply(request.id)
		}
	}()
	if request.method == mcp.MethodSubscriptionsListen {
		// Nothing here changes, and mcp-go would report a missing session instead.
		return unknownMethod.reply(request.id)
	}
	switch response := s.protocol.HandleMessage(context.WithValue(ctx, callerKey{}, caller), request.text).(type) {
	case mcp.JSONRPCResponse:
		return resultReply(request.id, response.Result)
	case mcp.JSONRPCError:
		return reword(response.Error).reply(request.id)
	default:
		return invalidRequest.reply(request.id)
	}
}

// callTool passes the arguments on as they were sent: mcp-go's decoded copy
// rounds numbers and hides repeated names.
func (s *Server) callTool(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	caller := ctx.Value(callerKey{}).(access.Caller)
	reply := s.gateway.Call(ctx, caller, request.Params.Name, request.Params.RawArguments)
	return &mcp.CallToolResult{RawStructuredContent: reply.JSON, IsError: reply.IsError}, nil
}
