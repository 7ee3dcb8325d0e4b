package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// Most of the heap is plugins' code, which stays for good and is quick to mark.
	// Letting the heap grow by half, rather than double, therefore costs little time.
	leastGrowth = 50
	mostGrowth  = 200
	// With less room for garbage, a small, busy server would collect every 200 calls.
	servingRoom = 20 << 20
)

func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(leastGrowth)
	}
}

// AfterApply is called by kong before Run.
func (serveCommand) AfterApply() error { //nolint:unparam // kong wants this signature
	if os.Getenv("GOGC") == "" {
		keepRoom(servingRoom)
	}
	return nil
}

// keepRoom lets a small heap grow by so many bytes, now and after each collection.
func keepRoom(bytes uint64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	growth := 100 * bytes / max(live[0].Value.Uint64(), 1)
	debug.SetGCPercent(int(min(max(growth, leastGrowth), mostGrowth)))
	runtime.AddCleanup(new(*byte), keepRoom, bytes)
}
