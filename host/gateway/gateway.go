// Package gateway is the one path that every tool call takes, on every
// transport: validate, authorise, ask the sources, compare, release.
package gateway

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync/atomic"

	"example.com/scrim/host/access"
	"example.com/scrim/host/fault"
	"example.com/scrim/host/privacy"
	"example.com/scrim/host/pseudonym"
	"example.com/scrim/host/source"
)

// Config is what a Gateway keeps for its whole life.
type Config struct {
	Key *pseudonym.Key
	Log *slog.Logger
	// Shared is what the plugins stand on, and is closed after them.
	Shared io.Closer
}

// Gateway answers tool calls. It is safe for concurrent use.
type Gateway struct {
	config  Config
	current atomic.Pointer[generation]
}

// New makes a Gateway.
func New(config Config, setup Setup) *Gateway {
	g := &Gateway{config: config}
	g.current.Store(newGeneration(setup))
	return g
}

// Tools lists the tools, whoever asks.
func (g *Gateway) Tools() []Tool { return g.current.Load().tools }

// Sources lists the sources, in configured order.
func (g *Gateway) Sources() []*source.Source { return g.current.Load().Sources }

// Call runs a tool. Whatever goes wrong, the reply holds only fixed text.
func (g *Gateway) Call(ctx context.Context, caller access.Caller, name string, arguments []byte) (reply Reply) {
	defer func() {
		if recover() != nil { // the panic's value could hold anything
			g.config.Log.Error("a call panicked", "code", fault.Internal)
			reply = errInternal.reply()
		}
	}()
	released, refusal := g.call(ctx, caller, name, arguments)
	if refusal != nil {
		return refusal.reply()
	}
	return Reply{JSON: released.JSON()}
}

func (g *Gateway) call(ctx context.Context, caller access.Caller, name string, arguments []byte) (none privacy.Released, _ *refusal) {
	current := g.enter()
	defer current.leave()
	index := slices.IndexFunc(current.tools, func(t Tool) bool { return t.Name == name })
	if index < 0 {
		return none, &errUnknownTool
	}
	tool := &current.tools[index]
	if !current.Policy.Rights(caller).Can(tool.needs) {
		return none, &errNotPermitted
	}
	subject, issues := current.readSubject(arguments)
	if issues != nil {
		return none, invalidArguments(issues)
	}

	entity := current.entities[subject.Entity]
	subject.Answers = (source.Question{ID: subject.ID}).Ask(ctx, entity.sources)
	if ctx.Err() != nil {
		return none, &errCancelled
	}
	subject.Findings = entity.plan.Compare(subject.Answers)
	view := current.View
	view.Scope = g.config.Key.Scope(caller.Tenant, caller.Case)
	released := tool.release(view, subject)
	if heard := g.report(subject.Answers); !heard {
		return none, &errUnavailable
	}
	return released, nil
}

// report tells the operator why sources failed, and returns whether any did not.
func (g *Gateway) report(answers []source.Answer) (heard bool) {
	for _, answer := range answers {
		if answer.Status.Heard() {
			heard = true
			continue
		}
		g.config.Log.Warn("a source did not answer", "source", answer.Source.Name, "status", answer.Status, "code", fault.Of(answer.Err))
	}
	return heard
}

// Close waits for running calls and stops the plugins.
func (g *Gateway) Close() error {
	err := g.Replace(Setup{})
	if g.config.Shared != nil {
		err = errors.Join(err, g.config.Shared.Close())
	}
	return err
}
