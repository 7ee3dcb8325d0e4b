package main

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"example.com/scrim/host/access"
	"example.com/scrim/host/fixture"
	"example.com/scrim/host/gateway"
	"example.com/scrim/host/mcpserver"
)

type demoCommand struct{}

func (demoCommand) Help() string {
	return `The sources know the CUSTOMER subjects 123 and 456. The demo takes no configuration, reaches nothing, and uses a new key for its pseudonyms at each start. It refuses to start if SCRIM_MODE is production.

Example:

	claude mcp add scrim-demo -- scrim demo`
}

func (demoCommand) Run(ctx context.Context, log *slog.Logger) error {
	demo, err := openDemo(ctx, log)
	if err != nil {
		return err
	}
	err = mcpserver.New(demo, version(), log).ServeStdio(ctx, access.Development(), os.Stdin, os.Stdout)
	return errors.Join(err, demo.Close())
}

func openDemo(ctx context.Context, log *slog.Logger) (*gateway.Gateway, error) {
	switch os.Getenv("SCRIM_MODE") {
	case "", "development":
		return fixture.Open(ctx, log)
	case "production":
		return nil, errors.New("SCRIM_MODE is production, and the demo authenticates nobody; run it where SCRIM_MODE is unset")
	default:
		return nil, errors.New("SCRIM_MODE must be production or development, or unset")
	}
}
