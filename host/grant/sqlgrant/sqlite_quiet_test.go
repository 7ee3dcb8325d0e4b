package sqlgrant

import (
	"os"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
)

func TestAQuietFileHoldsUpNoWriterAndEveryChangeShows(t *testing.T) {
	const rename = "UPDATE people SET name = 'Eve'"
	// write has no patience for a lock.
	write := func(t *testing.T, path, statements string) {
		t.Helper()
		db, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { db.Close() })
		if err := db.Exec(statements); err != nil {
			t.Fatal(err)
		}
	}
	copyOver := func(from, to string) error {
		content, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		return os.WriteFile(to, content, 0o600)
	}
	cases := []struct {
		name, before, change string
		replace              func(from, to string) error
		path                 string
	}{
		{name: "commit", change: rename},
		{name: "commit to a log", before: "PRAGMA journal_mode = WAL", change: rename},
		{name: "commit to a new log", change: "PRAGMA journal_mode = WAL;" + rename},
		{name: "renamed over", replace: os.Rename},
		{name: "copied over", replace: copyOver},
	}
	for i := range cases {
		cases[i].path = newDatabase(t, SQLite, people).dsn
		write(t, cases[i].path, cases[i].before)
	}
	time.Sleep(quietTime)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			g := testDatabase{driver: SQLite, dsn: c.path}.open(t, "SELECT name FROM people WHERE id = :id").(*access)
			isUnlocked := func() bool { return g.share.idle[0].(*sqliteConn).isUnlocked() }
			for range 100 {
				if expect(t, g, "16", named("Ada")); isUnlocked() {
					break
				}
			}
			if want := c.before == "" && stampsAreCurrent(c.path); isUnlocked() != want {
				t.Fatalf("reading without a lock is %t", !want)
			}
			if c.replace == nil {
				write(t, c.path, c.change)
			} else if err := c.replace(newDatabase(t, SQLite, people+rename).dsn, c.path); err != nil {
				t.Fatal(err)
			}
			expect(t, g, "16", named("Eve"))
		})
	}
}
