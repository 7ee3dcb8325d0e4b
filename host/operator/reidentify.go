package operator

import (
	"context"
	"time"

	"example.com/scrim/host/access"
	"example.com/scrim/host/approval"
	"example.com/scrim/host/pseudonym"
)

// requestLifetime is how long a request has to be approved and used.
const requestLifetime = 24 * time.Hour

// Question asks whom a pseudonym stands for.
type Question struct {
	Case    string `json:"case"`
	Subject string `json:"subject"`
}

// Request is a question with its reason and its approval.
type Request = approval.Request[Question]

// Identity answers a question.
type Identity struct {
	EntityType string `json:"entityType"`
	ID         string `json:"id"`
}

type requestBody struct {
	Question
	Reason string `json:"reason"`
}

func (a *api) request(ctx context.Context, s *step) (any, error) {
	var body requestBody
	if err := s.read(&body); err != nil {
		return nil, err
	}
	if !pseudonym.IsSubject(body.Subject) {
		return nil, errPseudonym
	}
	// Nobody should be asked to approve a question that has no answer.
	if _, err := a.answer(ctx, s, body.Question); err != nil {
		return nil, err
	}
	if err := a.announce(ctx, s); err != nil {
		return nil, err
	}
	r, err := a.desk.Ask(ctx, s.caller, body.Question, body.Reason)
	if err == nil {
		s.record.Reference = r.ID
	}
	return r, err
}

func (a *api) listRequests(ctx context.Context, s *step) (any, error) {
	after, err := s.after()
	if err != nil {
		return nil, err
	}
	requester := s.caller.Principal
	if s.rights.Can(access.ApproveReidentification) {
		requester = ""
	}
	requests, err := a.desk.List(ctx, s.caller.Tenant, requester, after, pageSize)
	return pageOf(requests, func(r Request) string { return r.ID }), err
}

func (a *api) approve(ctx context.Context, s *step) (any, error) {
	r, err := a.announceChange(ctx, s)
	if err != nil {
		return nil, err
	}
	return a.desk.Approve(ctx, s.caller, r.ID)
}

func (a *api) reject(ctx context.Context, s *step) (any, error) {
	r, err := a.announceChange(ctx, s)
	if err != nil {
		return nil, err
	}
	return a.desk.Reject(ctx, s.caller, r.ID)
}

func (a *api) reveal(ctx context.Context, s *step) (any, error) {
	r, err := a.announceChange(ctx, s)
	if err != nil {
		return nil, err
	}
	// In this order, a failure to look the answer up does not spend the approval.
	subject, err := a.answer(ctx, s, r.Act)
	if err != nil {
		return nil, err
	}
	if _, err := a.desk.Use(ctx, s.caller, r.ID); err != nil {
		return nil, err
	}
	return Identity{subject.Entity, subject.ID}, nil
}

// announceChange returns the request that the path names, and announces the step.
func (a *api) announceChange(ctx context.Context, s *step) (Request, error) {
	r, err := a.desk.Get(ctx, s.caller.Tenant, s.PathValue("id"))
	if err != nil {
		return r, err
	}
	s.record.Reference, s.record.Case, s.record.Subject = r.ID, r.Act.Case, r.Act.Subject
	return r, a.announce(ctx, s)
}

func (a *api) answer(ctx context.Context, s *step, q Question) (access.Subject, error) {
	c, err := a.findCase(ctx, s, q.Case)
	if err != nil {
		return access.Subject{}, err
	}
	subject, found, err := c.Resolve(ctx, q.Subject)
	if err != nil {
		return subject, err
	}
	if !found {
		return subject, errUnknownSubject
	}
	s.record.Entity, s.record.Subject = subject.Entity, q.Subject
	return subject, nil
}
