package main

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"example.com/scrim/host/config"
	"example.com/scrim/host/deployment"
	"example.com/scrim/host/gateway"
	"example.com/scrim/host/mcpserver"
)

const defaultConfig = "scrim.yaml"

// configFlag is embedded by the commands that read a configuration.
type configFlag struct {
	Config string `default:"scrim.yaml" placeholder:"FILE" help:"The configuration (default: scrim.yaml)."`
}

type serveCommand struct {
	configFlag
	Stdio bool `required:"" help:"Serve one client on stdin and stdout. Needs mode: development."`
}

func (serveCommand) Help() string {
	return `Example:

	claude mcp add scrim -- scrim serve --config "$PWD/scrim.yaml" --stdio`
}

func (c serveCommand) Run(ctx context.Context, log *slog.Logger) error {
	g, err := c.openForDevelopment(ctx, log)
	if err != nil {
		return err
	}
	err = mcpserver.New(g, version(), log).ServeStdio(ctx, gateway.Development(), os.Stdin, os.Stdout)
	return errors.Join(err, g.Close())
}

// openForDevelopment opens the configuration for the one caller whom nobody authenticates.
func (f configFlag) openForDevelopment(ctx context.Context, log *slog.Logger) (*gateway.Gateway, error) {
	c, err := config.Load(f.Config)
	if err != nil {
		return nil, err
	}
	if c.Mode != config.Development {
		return nil, c.Errorf([]string{"mode"}, "stdio and `scrim call --config` authenticate nobody, "+
			"so they need `mode: development`, with SCRIM_MODE not set to production")
	}
	return deployment.Open(ctx, c, log)
}
