package ledger

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"

	"example.com/scrim/host/store"
)

// Export writes records in order, as JSON Lines. It needs no key, and does not verify them.
func Export(ctx context.Context, db *store.DB, f Filter, w io.Writer) error {
	out := bufio.NewWriter(w)
	lines, wanted := json.NewEncoder(out), newSieve(f)
	err := pages(ctx, db, func(p *page) error {
		for i := range p.rows {
			e, err := wanted.pass(&p.rows[i])
			if e != nil {
				err = lines.Encode(e)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return cmp.Or(err, out.Flush())
}
