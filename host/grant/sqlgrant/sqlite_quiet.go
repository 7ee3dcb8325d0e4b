package sqlgrant

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"
)

// SQLite begins and ends each read with system calls that cost as much as a
// quick statement does. While nothing writes to a file, a connection instead
// keeps one read transaction open, without its lock, and checks after each
// statement that the file is still as it was. If not, the rows are discarded
// and the pool runs the statement on a new connection, which locks.

const (
	// quietTime is far longer than a tick of the clock that stamps files, so a further write must change the stamp.
	quietTime = time.Second
	// quickTime bounds the statements that are worth the risk of running twice.
	quickTime = time.Millisecond
)

var errChanged = errors.New("the file changed while it was read without a lock")

// stamp changes whenever a file is written or replaced.
type stamp struct {
	device, inode uint64
	changed       int64 // in Unix nanoseconds
}

// unlockIfQuiet is given the file as it is now.
func (c *sqliteConn) unlockIfQuiet(info fs.FileInfo) error {
	now, known := stampOf(info)
	if !known || now == c.unsuitable || time.Since(time.Unix(0, now.changed)) < quietTime {
		return nil
	}
	// Reading takes the lock, which waits for any writer, and finds the journal of one that crashed.
	if err := c.db.Exec("BEGIN; PRAGMA schema_version"); err != nil {
		return err
	}
	handle, err := c.db.FileControl("main", sqlite3.FCNTL_FILE_POINTER)
	if err != nil {
		return err
	}
	file, ok := handle.(vfs.File)
	if !ok || mayHaveLog(file) || !stampsAreCurrent(c.path) {
		c.unsuitable = now
		return c.db.Exec("ROLLBACK")
	}
	c.unlockedAt = now
	return file.Unlock(vfs.LOCK_NONE)
}

// mayHaveLog reports whether a database could be in WAL mode, where a commit leaves its file alone.
func mayHaveLog(file vfs.File) bool {
	const readVersionAt, rollbackJournal = 19, 1
	var version [1]byte
	_, err := file.ReadAt(version[:], readVersionAt)
	return err != nil || version[0] != rollbackJournal
}

func (c *sqliteConn) isUnlocked() bool { return c.unlockedAt != stamp{} }

// lockAgain leaves locking to SQLite.
func (c *sqliteConn) lockAgain() error {
	if !c.isUnlocked() {
		return nil
	}
	c.unlockedAt = stamp{}
	return c.db.Exec("ROLLBACK")
}

// hasChanged reports whether what was read without the lock may be stale or torn.
func (c *sqliteConn) hasChanged() bool {
	info, err := os.Stat(c.path)
	if err != nil {
		return true
	}
	now, _ := stampOf(info)
	return now != c.unlockedAt
}
