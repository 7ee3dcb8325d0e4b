// Package deployment starts what a configuration describes.
package deployment

import (
	"context"
	"errors"
	"log/slog"

	"example.com/scrim/host/config"
	"example.com/scrim/host/gateway"
	"example.com/scrim/host/sandbox"
	"example.com/scrim/host/state"
)

// Open starts every source and returns their gateway. A plugin that cannot
// start is an error; a source that is only unreachable is not, and fails its calls.
func Open(ctx context.Context, c *config.Config, log *slog.Logger) (*gateway.Gateway, error) {
	key, err := state.Key(c)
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
	return gateway.New(gateway.Config{Sources: sources, Key: key, Log: log, Shared: engine}), nil
}
