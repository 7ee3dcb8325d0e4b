package main

import (
	"os"
	"runtime/debug"
)

// Most of the heap is plugins' code, which stays for good and is quick to mark.
// Letting the heap grow by half, rather than double, therefore costs little time.
func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}
