// Package extract picks a masked profile's subjects, fetches their records and spools them masked.
package extract

import (
	"context"
	"errors"
	"fmt"

	"example.com/scrim/host/provision/contract"
	"example.com/scrim/host/provision/dataset"
	"example.com/scrim/host/provision/profile"
	"example.com/scrim/host/record"
	"example.com/scrim/host/source"
)

// Job is one masked build.
type Job struct {
	Tenant, Region, Scratch string
	Profile                 *profile.Profile
	Scenarios               []contract.Scenario
	Sources                 []*source.Source
	Scan                    func(ctx context.Context, catalogue, name string, each func(*record.Value) error) error
	Spool                   *dataset.Spool
	Saw                     func(value string)
}

// Result is what a build held.
type Result struct {
	Scenarios []contract.Yield
	Columns   int64
	Copied    map[string]bool
}

// Uncovered says that a table has columns that no rule names.
type Uncovered struct {
	Table string
	Count int
}

func (u *Uncovered) Error() string {
	return fmt.Sprintf("%s: %d columns have no rule", u.Table, u.Count)
}

// Check reports what in a masked profile cannot work with these sources.
func Check(tenant string, p *profile.Profile, sources []*source.Source) error {
	return errors.ErrUnsupported
}

// Run fills the job's spool.
func Run(ctx context.Context, job Job) (Result, error) { return Result{}, errors.ErrUnsupported }
