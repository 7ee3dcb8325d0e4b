package ledger

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/scrim/host/config"
	"example.com/scrim/host/state"
	"example.com/scrim/host/store"
	"example.com/scrim/internal/must"
)

func TestAHungWriteIsLoggedOnceWhileItHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		db := must.Get(store.Memory(t.Context()))
		defer db.Close()
		l := Open(db, state.RandomKeyring(), config.Audit{}, slog.New(slog.NewTextHandler(&log, nil)))
		defer l.Close()
		wantLogged := func(text string) {
			t.Helper()
			if strings.Count(log.String(), text) != 1 {
				t.Errorf("want %q once in the log:\n%s", text, &log)
			}
		}

		disk := make(chan struct{})
		l.now = func() time.Time { <-disk; return time.Now() } // like a disk, it heeds no context
		for range 2 {
			if err := l.Append(t.Context(), Record{}); !errors.Is(err, store.ErrTimedOut) {
				t.Errorf("got %v", err)
			}
		}
		wantLogged("calls are refused")

		close(disk)
		if err := l.Append(t.Context(), Record{}); err != nil {
			t.Error(err)
		}
		wantLogged("calls are refused")
		wantLogged("written again")
	})
}
