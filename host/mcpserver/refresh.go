package mcpserver

// Refresh reads the gateway's tools again, after a reload.
func (s *Server) Refresh() {
	for _, tool := range s.gateway.Tools() {
		s.protocol.AddTool(describe(tool), s.callTool)
	}
}
