package main

import (
	"testing"

	"golang.org/x/sys/unix"
)

// A limit on the size of the server's files makes its writes fail, as on a full disk.
func TestAFullDiskGivesRefusalsUntilThereIsRoom(t *testing.T) {
	t.Parallel()
	for _, sync := range []string{"disk", "os"} {
		a := serveAudited(t, "audit: {sync: "+sync+"}")
		a.subject("123")
		var usual unix.Rlimit
		if err := unix.Prlimit(a.Process.Pid, unix.RLIMIT_FSIZE, nil, &usual); err != nil {
			t.Fatal(err)
		}
		limit := func(size uint64) {
			if err := unix.Prlimit(a.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: usual.Max}, nil); err != nil {
				t.Fatal(err)
			}
		}
		limit(300_000) // not a whole number of pages, so that a write is torn
		for answered, calls := true, 0; answered; calls++ {
			if _, answered, _ = a.ask("123"); calls == 1000 {
				t.Fatal("the disk never filled")
			}
		}
		limit(0)
		a.wantRefusals()
		limit(usual.Cur)
		a.wantRecovery()
	}
}
