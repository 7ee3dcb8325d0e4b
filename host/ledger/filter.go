package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"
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

// sieve applies a filter to stored rows.
type sieve struct {
	Filter
	// clues is the text that a matching record must hold, so that most others need no decoding.
	clues [][]byte
}

func newSieve(f Filter) *sieve {
	s := &sieve{Filter: f}
	for _, member := range [][2]string{
		{`"correlation":`, f.Correlation},
		{`"case":`, f.Case},
		{`"principal":`, f.Principal},
		{`"tool":`, f.Tool},
		{`"decision":`, f.Decision},
		{`"tenant":`, f.Tenant},
		{"", f.Subject},
	} {
		if name, wanted := member[0], member[1]; wanted != "" {
			quoted, _ := json.Marshal(wanted) // a string always encodes
			s.clues = append(s.clues, append([]byte(name), quoted...))
		}
	}
	return s
}

// pass returns the row's entry, or nil if it does not match.
func (s *sieve) pass(r *row) (*Entry, error) {
	lacks := func(clue []byte) bool { return !bytes.Contains(r.record, clue) }
	if !s.covers(r.time()) || slices.ContainsFunc(s.clues, lacks) {
		return nil, nil
	}
	e := &Entry{Seq: r.seq, Time: r.time()}
	if json.Unmarshal(r.record, &e.Record) != nil {
		return nil, fmt.Errorf("record %d is damaged; run `scrim audit verify`", r.seq)
	}
	if !s.matches(&e.Record) {
		return nil, nil
	}
	return e, nil
}

func (f *Filter) covers(t time.Time) bool {
	return !t.Before(f.Since) && (f.Until.IsZero() || t.Before(f.Until))
}

func (f *Filter) matches(r *Record) bool {
	is := func(wanted, found string) bool { return wanted == "" || wanted == found }
	return is(f.Correlation, r.Correlation) && is(f.Principal, r.Principal) && is(f.Tenant, r.Tenant) &&
		is(f.Case, r.Case) && is(f.Tool, r.Tool) && is(f.Decision, r.Decision) &&
		(is(f.Subject, r.Subject) || slices.Contains(r.Subjects, f.Subject))
}

// ParseTime reads a filter's bound: a date in UTC, or RFC 3339. No text is no bound.
func ParseTime(text string) (_ time.Time, ok bool) {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if moment, err := time.Parse(layout, text); err == nil || text == "" {
			return moment, true
		}
	}
	return time.Time{}, false
}
