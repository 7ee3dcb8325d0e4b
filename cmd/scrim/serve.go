package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"example.com/scrim/host/access"
	"example.com/scrim/host/config"
	"example.com/scrim/host/deployment"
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
	return `SIGHUP reloads the configuration and its plugins without dropping a call.

Example:

	claude mcp add scrim -- scrim serve --config "$PWD/scrim.yaml" --stdio`
}

func (c serveCommand) Run(ctx context.Context, log *slog.Logger) error {
	// Until it is caught, this signal ends the process.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)

	d, err := c.openForDevelopment(ctx, log)
	if err != nil {
		return err
	}
	server := mcpserver.New(d, version(), log)
	ctx, stop := context.WithCancel(ctx)
	var reloading sync.WaitGroup
	reloading.Go(func() { c.reloadOn(ctx, hangups, d, server, log) })

	err = server.ServeStdio(ctx, access.Development(), os.Stdin, os.Stdout)
	stop()
	reloading.Wait()
	return errors.Join(err, d.Close())
}

func (c serveCommand) reloadOn(ctx context.Context, hangups <-chan os.Signal, d *deployment.Deployment, server *mcpserver.Server, log *slog.Logger) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-hangups:
		}
		changed, err := config.Load(c.Config)
		if err == nil {
			err = d.Reload(ctx, changed)
		}
		if err != nil {
			log.Error("not reloaded; the running configuration stays", "cause", err)
			continue
		}
		server.Refresh()
		log.Info("reloaded", "sources", len(changed.Sources))
	}
}

// openForDevelopment opens the configuration for the one caller whom nobody authenticates.
func (f configFlag) openForDevelopment(ctx context.Context, log *slog.Logger) (*deployment.Deployment, error) {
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
