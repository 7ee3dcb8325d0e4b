// Package deployment starts what a configuration describes.
package deployment

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"example.com/scrim/host/casebook"
	"example.com/scrim/host/config"
	"example.com/scrim/host/gateway"
	"example.com/scrim/host/ledger"
	"example.com/scrim/host/lexicon"
	"example.com/scrim/host/privacy"
	"example.com/scrim/host/sandbox"
	"example.com/scrim/host/source"
	"example.com/scrim/host/state"
	"example.com/scrim/host/store"
)

// Records is what Scrim stores.
type Records struct {
	DB     *store.DB
	Keys   *state.Keyring
	Ledger *ledger.Ledger
	Cases  *casebook.Book
}

// OpenRecords opens the configuration's state, and starts no source.
func OpenRecords(ctx context.Context, c *config.Config, log *slog.Logger) (*Records, error) {
	keys, err := state.Keys(c)
	if err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, c)
	if err != nil {
		return nil, err
	}
	return &Records{db, keys, ledger.Open(db, keys, c.Audit, log), casebook.New(db, keys, c.Cases, log)}, nil
}

// Close writes what is pending and closes the database.
func (r *Records) Close() error { return errors.Join(r.Cases.Close(), r.Ledger.Close(), r.DB.Close()) }

// Deployment is a gateway over the configured sources.
type Deployment struct {
	*gateway.Gateway
	*Records
	first  *config.Config
	engine *sandbox.Engine
}

// Open starts every source. A plugin that cannot start is an error; a source
// that is only unreachable is not, and fails its calls.
func Open(ctx context.Context, c *config.Config, log *slog.Logger) (*Deployment, error) {
	go lexicon.Of(nil) // builds its table while the plugins load, and not in the first call
	engine, err := sandbox.NewEngine(ctx, sandbox.Options{CacheDir: sandbox.DefaultCacheDir()})
	if err != nil {
		return nil, err
	}
	records, err := OpenRecords(ctx, c, log)
	if err != nil {
		return nil, errors.Join(err, engine.Close())
	}
	closeAll := func() error { return errors.Join(engine.Close(), records.Close()) }
	sources, err := StartSources(ctx, c, engine)
	if err != nil {
		return nil, errors.Join(err, closeAll())
	}
	g := gateway.New(gateway.Config{Cases: records.Cases, Trail: records.Ledger, Log: log, Ready: records.DB.Ping, Close: closeAll}, setup(c, sources))
	return &Deployment{g, records, c, engine}, nil
}

// Close waits for running calls, and closes the sources and then the records.
func (d *Deployment) Close() error { return d.Gateway.Close() }

// Reload starts the sources of a changed configuration beside the running ones,
// and then switches to them. After an error the running ones go on.
func (d *Deployment) Reload(ctx context.Context, c *config.Config) error {
	for _, fixed := range []struct {
		key  string
		same bool
	}{
		{"mode", c.Mode == d.first.Mode},
		{"state", c.State == d.first.State},
		{"key", c.Key == d.first.Key},
		{"old_keys", slices.Equal(c.OldKeys, d.first.OldKeys)},
		{"audit", c.Audit == d.first.Audit},
		{"cases", c.Cases == d.first.Cases},
	} {
		if !fixed.same {
			return c.Errorf([]string{fixed.key}, "a change here needs a restart")
		}
	}
	sources, err := StartSources(ctx, c, d.engine)
	if err != nil {
		return err
	}
	return d.Replace(setup(c, sources))
}

func setup(c *config.Config, sources []*source.Source) gateway.Setup {
	s := gateway.Setup{
		Sources: sources,
		Policy:  c.Policy.Access(),
		Limits:  gateway.Limits(c.Limits),
		View:    privacy.View{Region: string(c.Region), WithholdInstructions: c.Policy.OnInstruction == config.Withhold},
	}
	for _, tool := range c.Tools {
		s.Tools = append(s.Tools, string(tool))
	}
	return s
}
