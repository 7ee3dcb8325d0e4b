package ledger

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"example.com/scrim/host/config"
	"example.com/scrim/host/state"
	"example.com/scrim/host/store"
)

// maxGroup bounds the records that wait for a slow database.
const maxGroup = 8192

var (
	errCommitted = errors.New("committed")
	errClosed    = errors.New("the audit trail is closed")
	errBehind    = errors.New("too many audit records are waiting for the database")
)

// Ledger appends to the audit trail. It is safe for concurrent use, and any
// number of processes may append to one database.
type Ledger struct {
	db     *store.DB
	keys   *state.Keyring
	log    *slog.Logger
	now    func() time.Time
	counts counts
	watch  *watch
	// indexHasGap tells the indexer that a reader had to scan a full block.
	indexHasGap atomic.Bool

	mu      sync.Mutex
	waiting *group
	closed  bool
	// wake tells the writer that a group waits.
	wake chan struct{}

	stopChores      context.CancelFunc
	chores, writing sync.WaitGroup
}

// group is the records that arrive during one commit, and go in the next.
type group struct {
	records [][]byte
	// outcome ends with errCommitted, a failure, or the time limit.
	outcome context.Context
	settle  context.CancelCauseFunc
}

// Open starts a ledger. Close it before the database.
func Open(db *store.DB, keys *state.Keyring, c config.Audit, log *slog.Logger) *Ledger {
	ctx, stop := context.WithCancel(context.Background())
	l := &Ledger{db: db, keys: keys, log: log, now: time.Now, watch: newWatch(), wake: make(chan struct{}, 1), stopChores: stop}
	l.writing.Go(l.write)
	l.chores.Go(func() { l.keepCounting(ctx) })
	l.chores.Go(func() { l.onceWatched(ctx, l.keepIndexing) })
	l.chores.Go(func() { l.onceWatched(ctx, l.keepVerifying) })
	if c.Retention > 0 {
		l.chores.Go(func() { l.keepPruning(ctx, c.Retention) })
	}
	return l
}

// Append returns nil once the record is committed. After an error no data may
// leave, though the record may yet be stored: one is written even if ctx has ended.
func (l *Ledger) Append(ctx context.Context, r Record) error { return l.append(ctx, r) }

func (l *Ledger) append(ctx context.Context, records ...Record) error {
	encoded := make([][]byte, len(records))
	for i := range records {
		encoded[i], _ = json.Marshal(&records[i]) // text and integers always encode
	}
	g, err := l.join(encoded)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-g.outcome.Done():
	}
	if err := context.Cause(g.outcome); !errors.Is(err, errCommitted) {
		return err
	}
	return nil
}

func (l *Ledger) join(records [][]byte) (*group, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.closed:
		return nil, errClosed
	case l.waiting == nil || l.waiting.outcome.Err() != nil:
		l.waiting = newGroup()
		select {
		case l.wake <- struct{}{}:
		default:
		}
	case len(l.waiting.records) >= maxGroup:
		return nil, errBehind
	}
	l.waiting.records = append(l.waiting.records, records...)
	return l.waiting, nil
}

// newGroup has a timer of its own, since nothing interrupts a write to a hung disk.
func newGroup() *group {
	outcome, settle := context.WithCancelCause(context.Background())
	limit := time.AfterFunc(store.TimeLimit, func() { settle(store.ErrTimedOut) })
	return &group{outcome: outcome, settle: func(err error) {
		limit.Stop()
		settle(err)
	}}
}

// write commits each group as soon as the one before it is done, so a lone caller waits for nobody.
func (l *Ledger) write() {
	w := writer{db: l.db, log: l.log, signer: newSigner(l.keys.Current())}
	for range l.wake {
		runtime.Gosched() // calls that are ready to run can then share this commit
		l.mu.Lock()
		g := l.waiting
		l.waiting = nil
		l.mu.Unlock()
		if g != nil {
			g.settle(cmp.Or(w.commit(g.outcome, g.records, l.now), errCommitted))
		}
	}
}

// Close writes the counts and records that wait. Later appends fail.
func (l *Ledger) Close() error {
	l.stopChores()
	l.chores.Wait()
	err := l.flushCounts()
	l.mu.Lock()
	if !l.closed {
		l.closed = true
		close(l.wake)
	}
	l.mu.Unlock()
	l.writing.Wait()
	return err
}

// every runs chore after each period, until ctx ends.
func every(ctx context.Context, period time.Duration, chore func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(period):
			chore()
		}
	}
}
