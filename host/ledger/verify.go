package ledger

import (
	"context"
	"crypto/hmac"
	"errors"
	"fmt"
	"regexp"

	"example.com/scrim/host/state"
	"example.com/scrim/host/store"
)

// Verified describes a trail that is whole.
type Verified struct {
	// Removed is how many records retention has removed from the start.
	Removed int64
	Last    Checkpoint
}

func broken(format string, args ...any) error {
	return fmt.Errorf("the audit trail does not verify: "+format, args...)
}

// Verify checks every record, and that the trail holds the checkpoint's record
// if one is given. Others may append and prune meanwhile.
func Verify(ctx context.Context, db *store.DB, keys *state.Keyring, since *Checkpoint) (Verified, error) {
	var (
		w        = newWalk(keys)
		verified Verified
		met      bool
	)
	err := pages(ctx, db, func(p *page) error {
		if err := w.startAt(p.anchor); err != nil {
			return err
		}
		for i := range p.rows {
			r := &p.rows[i]
			if err := w.step(r); err != nil {
				return err
			}
			if since != nil && r.seq == since.Seq {
				if met = r.checkpoint().Tag == since.Tag; !met {
					return broken("record %d is not the checkpoint's; the trail was replaced, or the checkpoint is another trail's", r.seq)
				}
			}
		}
		if len(p.rows) > 0 {
			verified = Verified{p.anchor.seq, p.rows[len(p.rows)-1].checkpoint()}
		}
		if p.isLast {
			return w.endAt(p)
		}
		return nil
	})
	switch {
	case err != nil || since == nil || met:
		return verified, err
	case since.Seq > verified.Last.Seq:
		return verified, broken("it ends at record %d, but once reached %d; it was cut, or restored from a backup", verified.Last.Seq, since.Seq)
	}
	return verified, fmt.Errorf("retention has removed the checkpoint's record, %d; the rest verifies, so try a later checkpoint", since.Seq)
}

// walk follows the chain from its start, checking each link.
type walk struct {
	keys    *state.Keyring
	signers map[string]*signer
	at      position
}

func newWalk(keys *state.Keyring) *walk { return &walk{keys: keys, signers: map[string]*signer{}} }

var keyID = regexp.MustCompile(`^[0-9a-f]{12}$`)

func (w *walk) signer(id string, seq int64) (*signer, error) {
	if s, found := w.signers[id]; found {
		return s, nil
	}
	if !keyID.MatchString(id) {
		return nil, broken("record %d was changed: it names no key", seq)
	}
	key, found := w.keys.ByID(id)
	if !found {
		return nil, broken("record %d is under key %s, which is missing; add it to old_keys, or restore its file", seq, id)
	}
	w.signers[id] = newSigner(key)
	return w.signers[id], nil
}

// startAt checks the anchor, and skips to it if retention has gone further than the walk.
func (w *walk) startAt(a anchor) error {
	if a.seq == 0 {
		return nil
	}
	s, err := w.signer(a.keyID, a.seq)
	if err != nil {
		return err
	}
	if !hmac.Equal(s.signAnchor(a.position), a.tag) {
		return broken("the records up to %d were removed, and not by retention", a.seq)
	}
	if a.seq > w.at.seq {
		w.at = a.position
	}
	return nil
}

func (w *walk) step(r *row) error {
	switch next := w.at.seq + 1; {
	case r.seq < next:
		return broken("record %d was inserted before the start", r.seq)
	case r.seq > next:
		return missing(next, r.seq-1)
	}
	s, err := w.signer(r.keyID, r.seq)
	if err != nil {
		return err
	}
	tag, link := s.signRecord(w.at.link, r)
	if !hmac.Equal(tag, r.tag) {
		return broken("record %d was changed or moved, or records before it were cut off", r.seq)
	}
	w.at = position{r.seq, link}
	return nil
}

func missing(first, last int64) error {
	if first == last {
		return broken("record %d is missing", first)
	}
	return broken("records %d to %d are missing", first, last)
}

func (w *walk) endAt(p *page) error {
	switch {
	case w.at.seq < p.head.seq:
		return missing(w.at.seq+1, p.head.seq)
	case w.at.seq == p.anchor.seq: // retention always leaves the last record
		return errors.New("the audit trail holds no records: nothing has been called yet, or all were removed")
	case w.at.seq > p.head.seq || !hmac.Equal(w.at.link, p.head.link):
		return broken("its head does not follow from record %d; later records were cut off, or the head was changed", w.at.seq)
	}
	return nil
}
