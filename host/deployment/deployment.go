// Package deployment starts what a configuration describes.
package deployment

import (
	"context"
	"errors"
	"log/slog"

	"example.com/scrim/host/config"
	"example.com/scrim/host/gateway"
	"example.com/scrim/host/privacy"
	"example.com/scrim/host/sandbox"
	"example.com/scrim/host/source"
	"example.com/scrim/host/state"
)

// Deployment is a gateway over the configured sources.
type Deployment struct {
	*gateway.Gateway
	first  *config.Config
	engine *sandbox.Engine
}

// Open starts every source. A plugin that cannot start is an error; a source
// that is only unreachable is not, and fails its calls.
func Open(ctx context.Context, c *config.Config, log *slog.Logger) (*Deployment, error) {
	keys, err := state.Keys(c)
	if err != nil {
		return nil, err
	}
	engine, err := sandbox.NewEngine(ctx, sandbox.Options{CacheDir: sandbox.DefaultCacheDir()})
	if err != nil {
		return nil, err
	}
	sources, err := StartSources(ctx, c, engine)
	if err != nil {
		return nil, errors.Join(err, engine.Close())
	}
	g := gateway.New(gateway.Config{Key: keys.Current().Pseudonyms, Log: log, Shared: engine}, setup(c, sources))
	return &Deployment{g, c, engine}, nil
}

// Reload starts the sources of a changed configuration beside the running ones,
// and then switches to them. After an error the running ones go on.
func (d *Deployment) Reload(ctx context.Context, c *config.Config) error {
	for _, fixed := range []struct {
		key     string
		changed bool
	}{
		{"mode", c.Mode != d.first.Mode},
		{"state", c.State != d.first.State},
		{"key", c.Key != d.first.Key},
	} {
		if fixed.changed {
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
	return gateway.Setup{Sources: sources, View: privacy.View{
		Profile:              c.Policy.Profiles[c.Policy.Profile],
		Region:               string(c.Region),
		WithholdInstructions: c.Policy.OnInstruction == config.Withhold,
	}}
}
