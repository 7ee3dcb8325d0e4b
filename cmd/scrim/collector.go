package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// A large heap is mostly indexes and buffers, which are quick to mark.
	// Letting it grow by half, rather than double, therefore costs little time.
	leastGrowth = 50
	// The runtime's smallest goal is 4 MiB times this growth, which must not pass servingRoom.
	mostGrowth = 600
	// servingRoom lets a server start without collecting. With less, a small,
	// busy one would collect every few hundred calls.
	servingRoom = 24 << 20
)

func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(leastGrowth)
	}
}

// BeforeReset is called by kong as soon as it knows the command.
func (serveCommand) BeforeReset() error { //nolint:unparam // kong wants this signature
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
