package supplier

import (
	"context"
	"fmt"

	"example.com/scrim/host/record"
	"example.com/scrim/sdk/abi"
)

// Catalogue reads real tables that are about nobody. It is safe for concurrent use.
type Catalogue struct {
	name string
	pager
}

// Scan gives each every row of a table, as an object, and stops at its first error.
func (c *Catalogue) Scan(ctx context.Context, name string, each func(row *record.Value) error) error {
	if err := c.scan(ctx, abi.ScanRequest{Table: name}, each); err != nil {
		return fmt.Errorf("catalogue %s, scan %s: %w", c.name, name, err)
	}
	return nil
}

// Probe checks that the grants reach what they name, and reads no row.
func (c *Catalogue) Probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	for _, grant := range c.plugin.Grants {
		if err := grant.Probe(ctx); err != nil {
			return explained{err}
		}
	}
	return nil
}
