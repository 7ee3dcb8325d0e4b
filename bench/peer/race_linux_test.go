package peer_test

import (
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/scrim/internal/scrimtest"
)

// Servers take short turns, so that both meet the same noise.
const turn = 250 * time.Millisecond

// runner is a running server and its clients, each of which sends a request and returns the reply.
type runner struct {
	dialect
	name    string
	process *os.Process
	clients []func(request string) string

	elapsed time.Duration
	took    []time.Duration
}

// race reports each runner's figures, and their ratios to the first's.
func race(b *testing.B, runners ...*runner) {
	b.Helper()
	for _, r := range runners { // to warm up
		r.takeTurn(b)
		r.elapsed, r.took = 0, nil
	}
	for b.Loop() {
		for range 16 {
			for _, r := range runners {
				r.takeTurn(b)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	for _, r := range runners {
		b.ReportMetric(r.rate(), r.name+"-calls/s")
		b.ReportMetric(r.p99(), r.name+"-p99-ms")
		b.ReportMetric(scrimtest.MemoryMiB(b, r.process, "VmHWM"), r.name+"-peak-MiB")
		if peer := runners[0]; r != peer {
			b.ReportMetric(r.rate()/peer.rate(), r.name+"-calls-ratio")
		}
	}
}

func (r *runner) takeTurn(b *testing.B) {
	b.Helper()
	var running sync.WaitGroup
	start, took := time.Now(), make([][]time.Duration, len(r.clients))
	for i, send := range r.clients {
		running.Go(func() {
			for sent := time.Now(); sent.Sub(start) < turn; sent = time.Now() {
				if err := r.ask(i+len(took[i]), send); err != nil {
					b.Error(err)
					return
				}
				took[i] = append(took[i], time.Since(sent))
			}
		})
	}
	running.Wait()
	if b.Failed() {
		b.FailNow()
	}
	r.elapsed += time.Since(start)
	r.took = append(r.took, slices.Concat(took...)...)
}

func (r *runner) rate() float64 { return float64(len(r.took)) / r.elapsed.Seconds() }

func (r *runner) p99() float64 {
	slices.Sort(r.took)
	return 1000 * r.took[len(r.took)*99/100].Seconds()
}
