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
	"example.com/scrim/host/httpserver"
	"example.com/scrim/host/mcpserver"
)

const defaultConfig = "scrim.yaml"

// configFlag is embedded by the commands that read a configuration.
type configFlag struct {
	Config string `default:"scrim.yaml" placeholder:"FILE" help:"The configuration (default: scrim.yaml)."`
}

type serveCommand struct {
	configFlag
	Listen string `placeholder:"HOST:PORT" help:"Serve HTTP at /mcp to agents with a token. Port 0 picks a free one."`
	Stdio  bool   `help:"Serve one client on stdin and stdout. Needs mode: development."`
}

func (serveCommand) Help() string {
	return `SIGHUP reloads the configuration, its plugins and the certificate without dropping a call.

Example:

	scrim serve --listen 127.0.0.1:8080
	claude mcp add scrim -- scrim serve --config "$PWD/scrim.yaml" --stdio`
}

func (c serveCommand) Run(ctx context.Context, log *slog.Logger) error {
	if c.Stdio == (c.Listen != "") {
		return usageError{command: "scrim serve", problem: "give either --listen or --stdio"}
	}
	// Until it is caught, this signal ends the process.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	if c.Stdio {
		return c.serveStdio(ctx, hangups, log)
	}
	return c.serveHTTP(ctx, hangups, log)
}

func (c serveCommand) serveStdio(ctx context.Context, hangups <-chan os.Signal, log *slog.Logger) error {
	d, err := c.openForDevelopment(ctx, log)
	if err != nil {
		return err
	}
	server := mcpserver.New(d, version(), log)
	stopReloading := c.reloadOn(ctx, hangups, log, func(ctx context.Context, changed *config.Config) error {
		defer server.Refresh()
		return d.Reload(ctx, changed)
	})
	err = server.ServeStdio(ctx, access.Development(), os.Stdin, os.Stdout)
	stopReloading()
	return errors.Join(err, d.Close())
}

func (c serveCommand) serveHTTP(ctx context.Context, hangups <-chan os.Signal, log *slog.Logger) error {
	loaded, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	sockets, err := httpserver.Listen(c.Listen, loaded)
	if err != nil {
		return err
	}
	defer sockets.Close()
	d, err := deployment.Open(ctx, loaded, log)
	if err != nil {
		return err
	}
	server, err := httpserver.New(ctx, sockets, d, version(), log)
	if err == nil {
		stopReloading := c.reloadOn(ctx, hangups, log, server.Reload)
		err = server.Serve(ctx)
		stopReloading()
	}
	return errors.Join(err, d.Close())
}

// reloadOn applies the configuration afresh at each hang-up, until stop returns.
func (f configFlag) reloadOn(ctx context.Context, hangups <-chan os.Signal, log *slog.Logger, apply func(context.Context, *config.Config) error) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var reloading sync.WaitGroup
	reloading.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-hangups:
			}
			changed, err := config.Load(f.Config)
			if err == nil {
				err = apply(ctx, changed)
			}
			if err != nil {
				log.Error("not reloaded; the running configuration stays", "cause", err)
				continue
			}
			log.Info("reloaded", "sources", len(changed.Sources))
		}
	})
	return func() {
		cancel()
		reloading.Wait()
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
			"so they need `mode: development`, with SCRIM_MODE not set to production; in production, use `scrim serve --listen` and `scrim call --url`")
	}
	return deployment.OpenGateway(ctx, c, log)
}
