package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"example.com/scrim/host/store"
)

// Filter chooses the records that match all of its fields that are set.
type Filter struct {
	Correlation, Principal, Tenant, Case, Tool, Decision string
	// Subject is a pseudonym that was asked about, or that a search gave.
	Subject string
	// Since is inclusive, and Until is not.
	Since, Until time.Time
}

// Entry is a record with its place in the trail.
type Entry struct {
	// Seq is zero in what one tenant is shown, since its gaps would count the others' calls.
	Seq  int64     `json:"seq,omitempty"`
	Time time.Time `json:"time"`
	Record
}

// Export writes records in order, as JSON Lines. It needs no key, and does not verify them.
func Export(ctx context.Context, db *store.DB, f Filter, w io.Writer) error {
	out := bufio.NewWriter(w)
	lines, clues := json.NewEncoder(out), f.clues()
	err := pages(ctx, db, func(p *page) error {
		for i := range p.rows {
			r := &p.rows[i]
			e := Entry{Seq: r.seq, Time: r.time()}
			if e.Time.Before(f.Since) || !f.Until.IsZero() && !e.Time.Before(f.Until) || !containsAll(r.record, clues) {
				continue
			}
			if json.Unmarshal(r.record, &e.Record) != nil {
				return fmt.Errorf("record %d is damaged; run `scrim audit verify`", r.seq)
			}
			if !f.matches(&e.Record) {
				continue
			}
			if err := lines.Encode(&e); err != nil {
				return err
			}
		}
		return nil
	})
	return cmp.Or(err, out.Flush())
}

func (f *Filter) matches(r *Record) bool {
	is := func(wanted, found string) bool { return wanted == "" || wanted == found }
	return is(f.Correlation, r.Correlation) && is(f.Principal, r.Principal) && is(f.Tenant, r.Tenant) &&
		is(f.Case, r.Case) && is(f.Tool, r.Tool) && is(f.Decision, r.Decision) &&
		(is(f.Subject, r.Subject) || slices.Contains(r.Subjects, f.Subject))
}

// clues returns the text that a matching record must hold, so that most others need no decoding.
func (f *Filter) clues() (clues [][]byte) {
	for _, wanted := range []string{f.Correlation, f.Principal, f.Tenant, f.Case, f.Tool, f.Decision, f.Subject} {
		if wanted != "" {
			quoted, _ := json.Marshal(wanted) // a string always encodes
			clues = append(clues, quoted)
		}
	}
	return clues
}

func containsAll(record []byte, clues [][]byte) bool {
	return !slices.ContainsFunc(clues, func(clue []byte) bool { return !bytes.Contains(record, clue) })
}
