package peer_test

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// floorVariable makes this program the floor: a server that reads a request and
// sends a canned reply, so no Go server on the same transport can do better.
// It holds the address at which to listen, or "stdio".
const floorVariable = "SCRIM_BENCH_FLOOR"

func TestMain(m *testing.M) {
	switch where := os.Getenv(floorVariable); where {
	case "":
		m.Run()
	case "stdio":
		serveCannedLines()
	default:
		log.Fatal(serveCannedHTTP(where))
	}
}

func floorCommand(b *testing.B, where string) *exec.Cmd {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), os.Args[0])
	cmd.Env = []string{floorVariable + "=" + where}
	return cmd
}

// cannedReply passes for an answer about any of the customers, and is about as long as Scrim's.
func cannedReply() []byte {
	var cities strings.Builder
	for _, c := range customers {
		cities.WriteString(c.city)
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"%-1000s"}]}}`+"\n", &cities)
}

func serveCannedLines() {
	reply := cannedReply()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if strings.Contains(lines.Text(), `"id"`) {
			_, _ = os.Stdout.Write(reply) // the client reports a missing reply
		}
	}
}

func serveCannedHTTP(address string) error {
	reply := cannedReply()
	return http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { //nolint:gosec // timeouts would raise the floor
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(reply) // the client reports a missing reply
	}))
}
