package dataset

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

// Each table holds a file and a buffer, and no target takes more columns than PostgreSQL.
const (
	maxTables  = 1000
	maxColumns = 1600
)

var errEnded = errors.New("the spool takes no more rows")

// Spool keeps a build's tables on disk until all of their columns and types are known.
type Spool struct {
	folder  string
	maxRows int64
	count   atomic.Int64

	mu      sync.Mutex
	writers []*Writer
	named   map[string]*Writer
	// refusal is what the writer of any further table answers.
	refusal error
}

// NewSpool returns a spool of at most maxRows rows. Its files are in folder,
// which it makes if need be, or in the system's temporary folder if that is "".
func NewSpool(folder string, maxRows int64) (*Spool, error) {
	if folder != "" {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, fmt.Errorf("making the scratch folder: %w", err)
		}
	}
	return &Spool{folder: folder, maxRows: maxRows, named: map[string]*Writer{}}, nil
}

// Count returns how many rows all tables hold. It may be called at any time.
func (s *Spool) Count() int64 { return min(s.count.Load(), s.maxRows) }

// Table returns the writer of a table, which the first call for that name
// declares. The columns given come first, and exist even if no row does.
func (s *Spool) Table(name string, key []string, refs []Reference, columns ...Column) *Writer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w, ok := s.named[name]; ok {
		return w
	}
	if s.refusal == nil && len(s.writers) == maxTables {
		s.refusal = fmt.Errorf("the data has more than %d tables", maxTables)
	}
	w := &Writer{spool: s, table: Table{Name: name, Key: key, References: refs}, positions: map[string]int{}, err: s.refusal}
	for _, column := range columns {
		w.widen(w.Column(column.Name), column.Type)
	}
	if s.refusal == nil {
		s.writers, s.named[name] = append(s.writers, w), w
	}
	return w
}

// Tables ends writing, and returns the tables in the order of their declaration.
// Each column has the narrowest type that holds its cells and those of the
// columns that references join it to. The rows can be read until Close.
func (s *Spool) Tables() ([]Table, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refusal != nil {
		return nil, s.refusal
	}
	s.refusal = errEnded
	tables := make([]Table, len(s.writers))
	for i, w := range s.writers {
		var err error
		if tables[i], err = w.finish(); err != nil {
			return nil, err
		}
	}
	return tables, matchReferences(tables)
}

// Close discards the rows.
func (s *Spool) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusal = errEnded
	var err error
	for _, w := range s.writers {
		err = errors.Join(err, w.discard())
	}
	return err
}

// Position returns the index of the column with that name, or -1.
func (t *Table) Position(column string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == column })
}

// matchReferences gives a reference and its key one type, as a foreign key needs.
func matchReferences(tables []Table) error {
	keys := map[string]*Type{}
	for _, t := range tables {
		if len(t.Key) == 1 {
			keys[t.Name] = &t.Columns[t.Position(t.Key[0])].Type
		}
	}
	for changed := true; changed; {
		changed = false
		for _, t := range tables {
			for _, ref := range t.References {
				from, to := &t.Columns[t.Position(ref.Column)].Type, keys[ref.Table]
				if to == nil {
					return fmt.Errorf("table %s: column %s refers to %s, which is not a table with a key of one column", t.Name, ref.Column, ref.Table)
				}
				if *from != *to {
					both := wider(*from, *to)
					*from, *to, changed = both, both, true
				}
			}
		}
	}
	return nil
}
