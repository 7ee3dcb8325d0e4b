package http_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/scrim/internal/scrimtest"
)

// Every call is audited to disk before its reply. The courier never answers,
// and its breaker is kept shut so that it stays as costly as it can be.
const configuration = `
sources:
  crm: {entity: CUSTOMER, plugin: customer, fields: {customerId: id, customerName: person_name, email: email, status: public}}
  courier:
    entity: PARCEL
    plugin: rest
    breaker: {failures: 1000000}
    grants: {http: {origin: %q, paths: ["/{id}"]}}
    settings: {fetch: "/{id}"}
    fields: {status: public}
policy:
  purposes: [support]
  roles: {analyst: [GET_ENTITY_CONTEXT, LOOKUP_BY_ID]}
limits: {calls_per_second: 1000000}
`

var (
	customer = scrimtest.ToolCall(1, "get_entity_context", scrimtest.Customer("123"))
	parcel   = scrimtest.ToolCall(1, "get_entity_context", `{"entityType":"PARCEL","subjectId":"7"}`)
)

// BenchmarkHTTP has busy clients ask one source, while others ask one that
// hangs. The clients run on the same cores as the server.
func BenchmarkHTTP(b *testing.B) {
	for _, clients := range []struct{ busy, hung int }{{1, 0}, {16, 0}, {200, 0}, {100, 100}, {200, 200}} {
		b.Run(fmt.Sprintf("busy=%d,hung=%d", clients.busy, clients.hung), func(b *testing.B) {
			server, token := start(b)
			var hung sync.WaitGroup
			for range clients.hung {
				hung.Go(func() {
					for err := error(nil); err == nil; { // until the server is killed
						_, err = server.Post(token, parcel)
					}
				})
			}
			b.ResetTimer()
			took := call(b, server, token, clients.busy)
			b.StopTimer()
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "calls/s")
			b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
			b.ReportMetric(scrimtest.MemoryMiB(b, server.Process, "VmHWM"), "peak-MiB")
			server.Kill()
			hung.Wait()
		})
	}
}

func start(b *testing.B) (server *scrimtest.Server, token string) {
	b.Helper()
	courier := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	b.Cleanup(courier.Close)
	file := filepath.Join(b.TempDir(), "scrim.yaml")
	if err := os.WriteFile(file, fmt.Appendf(nil, configuration, courier.URL), 0o600); err != nil {
		b.Fatal(err)
	}
	server = scrimtest.Serve(b, file)
	return server, server.Token("--subject", "ana", "--role", "analyst", "--purpose", "support")
}

// call shares b.N calls among the clients, and returns their durations in order.
func call(b *testing.B, server *scrimtest.Server, token string, clients int) []time.Duration {
	b.Helper()
	var (
		took    = make([]time.Duration, b.N)
		next    atomic.Int64
		running sync.WaitGroup
	)
	for range clients {
		running.Go(func() {
			for i := next.Add(1) - 1; i < int64(b.N); i = next.Add(1) - 1 {
				sent := time.Now()
				reply, err := server.Post(token, customer)
				if took[i] = time.Since(sent); !strings.Contains(reply.Result, `"ANSWERED"`) {
					b.Errorf("got %d %s, error %v", reply.Status, reply.Body, err)
					return
				}
			}
		})
	}
	running.Wait()
	slices.Sort(took)
	return took
}
