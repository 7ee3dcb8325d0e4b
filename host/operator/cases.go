package operator

import (
	"context"
	"errors"

	"example.com/scrim/host/access"
	"example.com/scrim/host/casebook"
)

// closeBody names the case in a body, since a name may hold slashes and dots.
type closeBody struct {
	Case string `json:"case"`
}

func (a *api) listCases(ctx context.Context, s *step) (any, error) {
	after, err := s.after()
	if err != nil {
		return nil, err
	}
	cases, err := a.Cases.List(ctx, s.caller.Tenant, after, pageSize)
	return pageOf(cases, func(c casebook.Summary) string { return c.Name }), err
}

func (a *api) closeCase(ctx context.Context, s *step) (any, error) {
	var body closeBody
	if err := s.read(&body); err != nil {
		return nil, err
	}
	// A case that exists can be closed, even if it cannot be used.
	if _, err := a.findCase(ctx, s, body.Case); s.record.Case == "" {
		return nil, err
	}
	if err := a.announce(ctx, s); err != nil {
		return nil, err
	}
	return body, a.Cases.CloseCase(ctx, s.caller.Tenant, body.Case)
}

// findCase puts the name in the record only if it is a case's: anything else might be a real id, typed in the wrong place.
func (a *api) findCase(ctx context.Context, s *step, name string) (*casebook.Case, error) {
	if !access.IsName(name) {
		return nil, casebook.ErrUnknown
	}
	c, err := a.Cases.Find(ctx, s.caller.Tenant, name)
	if err == nil || errors.Is(err, casebook.ErrClosed) || errors.Is(err, casebook.ErrKeyMissing) {
		s.record.Case = name
	}
	return c, err
}
