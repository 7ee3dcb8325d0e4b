// Package source asks plugins about a subject, all at once, and checks the
// shape of what they answer.
package source

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"example.com/scrim/host/fault"
	"example.com/scrim/host/field"
	"example.com/scrim/host/record"
	"example.com/scrim/host/sandbox"
	"example.com/scrim/sdk/abi"
)

// DefaultTimeout is how long a source has for a call, unless configured.
const DefaultTimeout = 5 * time.Second

// Plugin is a started plugin: a *sandbox.Pool, or something that waits for one.
type Plugin interface {
	Call(context.Context, sandbox.Call) (string, error)
	Close() error
}

// Source is one system that holds records of one entity type.
type Source struct {
	Name, Entity string
	Plugin       Plugin
	Fields       *field.Policy
	Timeout      time.Duration
	// Match, if set, is the field that must equal the key that was asked for.
	Match field.Path
}

func (s *Source) fetch(ctx context.Context, id string) (answer Answer) {
	answer.Source = s
	defer func() {
		// A panic's value could hold anything, and on this goroutine it would end the process.
		if recover() != nil {
			answer.Fail(fault.Internal)
		}
	}()
	request, _ := json.Marshal(abi.FetchRequest{Entity: s.Entity, ID: id, Limit: 1}) // strings and numbers always encode
	reply, err := s.Plugin.Call(ctx, sandbox.Call{Op: abi.OpFetch, Request: request, Timeout: s.Timeout})
	if err == nil {
		err = answer.read(reply, id)
	}
	if err != nil {
		answer.Fail(err)
	}
	return answer
}

func (a *Answer) read(reply, id string) error {
	envelope, err := record.Parse(reply)
	switch {
	case errors.Is(err, record.ErrTooDeep):
		return fault.OutputTooDeep
	case errors.Is(err, record.ErrTooMany):
		return fault.OutputTooLarge
	case err != nil, !envelope.Has("records"):
		return fault.BadOutput
	}
	records := envelope.Member("records")
	if records.Type != record.List && records.Type != record.Null ||
		slices.ContainsFunc(records.Items, func(r record.Value) bool { return r.Type != record.Object }) {
		return fault.BadOutput
	}
	a.Records, a.More = records.Items, envelope.Member("more").Text == "true"
	a.Total, _ = strconv.Atoi(envelope.Member("total").Text) // zero is unknown
	a.discardStrangers(id)

	switch {
	case len(a.Records) > 1 || a.More:
		return fault.ManyRecords
	case len(a.Records) == 0:
		a.Status = NoData
	default:
		a.Status = Answered
	}
	return nil
}

func (a *Answer) discardStrangers(id string) {
	if match := a.Source.Match; match != nil {
		a.Records = slices.DeleteFunc(a.Records, func(r record.Value) bool { return match.Text(&r) != id })
	}
}
