package peer_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"example.com/scrim/internal/scrimtest"
)

const clients = 16

// BenchmarkHTTP has Scrim in production mode: it checks a token and a case's
// budget, and flushes an audit record to the disk, before each reply.
func BenchmarkHTTP(b *testing.B) {
	peer := serveToolbox(b)
	timeStart(b, scrim, scrimCommand(b, development)()) // so that the peak is not the compiler's
	server := scrimtest.Serve(b, writeConfig(b, scrimConfig+production))
	own := &runner{dialect: scrim, name: "scrim", process: server.Process}
	for i := range clients {
		token := server.Token("--subject", fmt.Sprint("agent", i), "--role", "analyst", "--purpose", "support", "--case", fmt.Sprint("T-", i))
		own.clients = append(own.clients, connect(b, strings.TrimPrefix(server.URL, "http://"), "Authorization: Bearer "+token+"\r\n"))
	}
	race(b, peer, own)
}

func serveToolbox(b *testing.B) *runner {
	b.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	address := free.Addr().(*net.TCPAddr)
	free.Close()
	cmd := toolboxCommand(b, "--address", "127.0.0.1", "--port", fmt.Sprint(address.Port))()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = cmd.Wait() }) // the benchmark's end kills it
	scrimtest.Eventually(b, "Toolbox listens", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})
	peer := &runner{dialect: toolbox, name: "toolbox", process: cmd.Process}
	for range clients {
		peer.clients = append(peer.clients, connect(b, address.String(), ""))
	}
	return peer
}

// connect returns a client with one connection. It shares the server's cores,
// so it does less than an http.Client.
func connect(b *testing.B, address, headers string) func(request string) string {
	b.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { conn.Close() })
	replies := bufio.NewReader(conn)
	head := "POST /mcp HTTP/1.1\r\nHost: " + address + "\r\n" + headers +
		"Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\nMcp-Protocol-Version: 2025-11-25\r\n"
	return func(request string) string {
		if _, err := fmt.Fprintf(conn, "%sContent-Length: %d\r\n\r\n%s", head, len(request), request); err != nil {
			return err.Error()
		}
		response, err := http.ReadResponse(replies, nil)
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			return err.Error()
		}
		return string(body)
	}
}
