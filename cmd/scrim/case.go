package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"time"

	"example.com/scrim/host/bridge"
	"example.com/scrim/host/config"
	"example.com/scrim/host/operator"
)

type caseCommand struct {
	List  caseListCommand  `cmd:"" help:"List your tenant's cases."`
	Close caseCloseCommand `cmd:"" help:"Erase whom a case's pseudonyms stand for, and refuse the case from then on."`
}

func (caseCommand) Help() string {
	return `Both need an operator's token in SCRIM_TOKEN, with CLOSE_CASE.

Example:

	scrim case close CASE-7`
}

type caseListCommand struct{ operatorFlags }

func (caseListCommand) Help() string {
	return `Example:

	scrim case list --url https://scrim.example.com`
}

func (c caseListCommand) Run(ctx context.Context, log *slog.Logger) error {
	return c.with(ctx, log, "scrim case list", func(client operator.Client) error {
		cases, err := client.Cases(ctx)
		if err != nil {
			return err
		}
		rows := [][]string{{"CASE", "STATE", "SPENT", "OPENED", "USED", "CLOSED"}}
		for _, s := range cases {
			state, closed := "OPEN", ""
			if !s.Closed.IsZero() {
				state, closed = "CLOSED", s.Closed.Format(time.RFC3339)
			} else if s.Confined {
				state = "CONFINED"
			}
			rows = append(rows, []string{s.Name, state, strconv.Itoa(s.Spent), s.Opened.Format(time.RFC3339), s.Used.Format(time.RFC3339), closed})
		}
		return printRows(rows...)
	})
}

type caseCloseCommand struct {
	operatorFlags
	Case string `arg:"" help:"The case."`
}

func (caseCloseCommand) Help() string {
	return `It cannot be undone. It takes a second, after which no replica serves the case.

Example:

	scrim case close CASE-7`
}

func (c caseCloseCommand) Run(ctx context.Context, log *slog.Logger) error {
	return c.with(ctx, log, "scrim case close", func(client operator.Client) error {
		return client.CloseCase(ctx, strings.TrimSpace(c.Case))
	})
}

// operatorFlags is embedded by the commands that call the operator API.
type operatorFlags struct {
	URL    string `placeholder:"URL" help:"The server to ask, such as https://scrim.example.com."`
	Config string `placeholder:"FILE" help:"Without --url, work on this configuration's state directly (default: scrim.yaml)."`
}

// with calls use with a client that has the token in SCRIM_TOKEN.
func (f operatorFlags) with(ctx context.Context, log *slog.Logger, command string, use func(operator.Client) error) error {
	token := strings.TrimSpace(os.Getenv("SCRIM_TOKEN"))
	switch {
	case f.URL != "" && f.Config != "":
		return usageError{command, "give --url or --config, not both"}
	case token == "":
		return usageError{command, "SCRIM_TOKEN must hold an operator's token, such as one from `scrim token issue --operator`"}
	case f.URL != "":
		server, err := bridge.NewClient(f.URL)
		if err != nil {
			return err
		}
		return use(operator.NewClient(server))
	}
	c, err := config.Load(cmp.Or(f.Config, defaultConfig))
	if err != nil {
		return err
	}
	return operator.Locally(ctx, c, token, log, use)
}
