package ledger

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/scrim/host/store"
)

// rowsPerInsert saves round trips, and bounds the statements that a connection prepares.
const rowsPerInsert = 32

// writer extends the chain. It is not safe for concurrent use.
type writer struct {
	db     *store.DB
	log    *slog.Logger
	signer *signer
	// last is the latest record that this writer committed.
	last    int64
	failing bool
}

func (w *writer) commit(ctx context.Context, records [][]byte, now func() time.Time) error {
	var head position
	err := w.db.Write(ctx, func(tx *sql.Tx) (err error) {
		if head, err = lockHead(ctx, tx); err != nil {
			return err
		}
		micros := now().UnixMicro() // under the lock, so that times follow the order of records
		for chunk := range slices.Chunk(records, rowsPerInsert) {
			if head, err = w.insert(ctx, tx, head, micros, chunk); err != nil {
				return err
			}
		}
		_, err = tx.ExecContext(ctx, `UPDATE audit_head SET seq = $1, link = $2`, head.seq, head.link)
		return err
	})
	w.reportChange(err)
	if err != nil {
		return err
	}
	if before := head.seq - int64(len(records)); before < w.last {
		w.log.Error("the audit trail lost records; it was restored or cut", "from", before+1, "to", w.last)
	}
	w.last = head.seq
	return nil
}

// reportChange logs an outage's start and end, and not each failure.
func (w *writer) reportChange(err error) {
	switch {
	case err != nil && !w.failing:
		w.log.Error("calls are refused until the audit trail can be written", "cause", err)
	case err == nil && w.failing:
		w.log.Info("the audit trail is being written again")
	}
	w.failing = err != nil
}

func (w *writer) insert(ctx context.Context, tx *sql.Tx, head position, micros int64, records [][]byte) (position, error) {
	args := append(make([]any, 0, 2+3*len(records)), micros, w.signer.keyID)
	for _, record := range records {
		r := row{seq: head.seq + 1, micros: micros, record: record}
		tag, link := w.signer.signRecord(head.link, &r)
		args, head = append(args, r.seq, string(record), tag), position{r.seq, link}
	}
	_, err := tx.ExecContext(ctx, inserts()[len(records)-1], args...)
	return head, err
}

// inserts has the statement for one row, for two, and so on.
var inserts = sync.OnceValue(func() (statements []string) {
	var rows []string
	for i := 1; i <= rowsPerInsert; i++ {
		rows = append(rows, fmt.Sprintf("($1, $2, $%d, $%d, $%d)", 3*i, 3*i+1, 3*i+2))
		statements = append(statements, "INSERT INTO audit_records (micros, key_id, seq, record, tag) VALUES "+strings.Join(rows, ", "))
	}
	return statements
})
