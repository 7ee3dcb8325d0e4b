// Package operator is the JSON API for what only people may do: finding out whom
// a pseudonym stands for, and closing cases. It has the server and its client.
package operator

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"example.com/scrim/host/access"
	"example.com/scrim/host/approval"
	"example.com/scrim/host/auth"
	"example.com/scrim/host/casebook"
	"example.com/scrim/host/ledger"
	"example.com/scrim/host/state"
	"example.com/scrim/host/store"
)

const (
	maxBody  = 16 << 10
	pageSize = 200
	// stepTimeout bounds a step, and then the record of its outcome.
	stepTimeout = 20 * time.Second

	// Far above a person's pace, but a runaway script cannot fill the disk with audit records.
	stepsPerSecond, stepsAtOnce = 10, 200
	pacedOperators              = 1024

	// started is the decision in the record that precedes a change.
	started = "STARTED"
)

// Config is what the API works with.
type Config struct {
	Verifier *auth.Verifier
	// Policy is asked at every request, so that a reload takes effect.
	Policy func() *access.Policy
	DB     *store.DB
	Keys   *state.Keyring
	Cases  *casebook.Book
	Ledger *ledger.Ledger
	Log    *slog.Logger
}

type api struct {
	Config
	desk  *approval.Desk[Question]
	paces *lru.Cache[[2]string, *rate.Limiter]
}

func newAPI(c Config) *api {
	paces, _ := lru.New[[2]string, *rate.Limiter](pacedOperators) // fails only for a size below one
	return &api{c, approval.NewDesk[Question](c.DB, c.Keys, "reidentification", requestLifetime), paces}
}

// route is one thing that an operator can do.
type route struct {
	pattern string
	// name is the tool in the audit trail.
	name string
	// Any one of needs is enough.
	needs []access.Capability
	do    func(context.Context, *step) (answer any, err error)
}

// step is an authenticated request. Its route adds to the record whatever it finds to exist.
type step struct {
	*http.Request
	caller access.Caller
	rights access.Rights
	record ledger.Record
}

// New returns the handler of /v1/.
func New(c Config) http.Handler {
	a := newAPI(c)
	var (
		asker   = []access.Capability{access.Reidentify}
		decider = []access.Capability{access.ApproveReidentification}
		closer  = []access.Capability{access.CloseCase}
	)
	mux := http.NewServeMux()
	for _, r := range []route{
		{"POST /v1/reidentifications", "reidentify_request", asker, a.request},
		{"GET /v1/reidentifications", "reidentify_list", slices.Concat(asker, decider), a.listRequests},
		{"POST /v1/reidentifications/{id}/approve", "reidentify_approve", decider, a.approve},
		{"POST /v1/reidentifications/{id}/reject", "reidentify_reject", decider, a.reject},
		{"POST /v1/reidentifications/{id}/reveal", "reidentify_reveal", asker, a.reveal},
		{"GET /v1/cases", "case_list", closer, a.listCases},
		{"POST /v1/cases/close", "case_close", closer, a.closeCase},
	} {
		mux.Handle(r.pattern, a.handler(r))
	}
	mux.Handle("/", a.handler(route{do: func(context.Context, *step) (any, error) { return nil, errNoRoute }}))
	return mux
}

func (a *api) handler(r route) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		request.Body = http.MaxBytesReader(w, request.Body, maxBody)
		answer, refusal := a.serve(r, request)
		respond(w, answer, refusal)
	}
}

// serve authenticates, authorises, acts and audits.
func (a *api) serve(r route, request *http.Request) (answer any, refusal *Refusal) {
	ctx, cancel := context.WithTimeout(request.Context(), stepTimeout)
	defer cancel()
	caller, refusal := a.admit(ctx, request)
	if refusal != nil {
		a.Ledger.Count(refusal.Code, caller.Tenant, caller.Principal)
		return nil, refusal
	}
	s := &step{request, caller, a.Policy().Rights(caller), ledger.Record{
		Correlation: ledger.NewCorrelation(), Principal: caller.Principal, Tenant: caller.Tenant,
		Purpose: caller.Purpose, Tool: r.name, Decision: ledger.Allowed,
	}}
	var err error
	if r.needs == nil || slices.ContainsFunc(r.needs, s.rights.Can) {
		answer, err = r.do(ctx, s)
	} else {
		err = notPermitted(r.needs)
	}
	if err != nil {
		refusal = a.refusalFor(s, err)
		s.record.Decision = refusal.Code
	}

	// The outcome is recorded even if the client has gone.
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), stepTimeout)
	defer cancel()
	if err := a.Ledger.Append(ctx, s.record); err != nil {
		return nil, a.refusalFor(s, err)
	}
	return answer, refusal
}

// admit returns the operator behind a request. Its refusals are audited as counts.
func (a *api) admit(ctx context.Context, request *http.Request) (access.Caller, *Refusal) {
	scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return access.Caller{}, unauthenticated("the request has no bearer token")
	}
	caller, err := a.Verifier.Verify(ctx, strings.TrimSpace(token), auth.Operator)
	if errors.Is(err, auth.ErrUnavailable) {
		return access.Caller{}, errUnavailable
	} else if err != nil {
		return access.Caller{}, unauthenticated(err.Error())
	}
	who := [2]string{caller.Tenant, caller.Principal}
	pace, known := a.paces.Get(who)
	if !known {
		pace = rate.NewLimiter(stepsPerSecond, stepsAtOnce)
		a.paces.Add(who, pace)
	}
	if !pace.Allow() {
		return caller, errRateLimited
	}
	return caller, nil
}

// announce must precede a change. The outcome is recorded after it, when a
// failure to record could no longer prevent it.
func (a *api) announce(ctx context.Context, s *step) error {
	record := s.record
	record.Decision = started
	return a.Ledger.Append(ctx, record)
}

// read decodes the request's body.
func (s *step) read(into any) error {
	body := json.NewDecoder(s.Body)
	body.DisallowUnknownFields()
	err := body.Decode(into)
	if err == nil {
		if _, err = body.Token(); errors.Is(err, io.EOF) {
			return nil
		}
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errTooLarge
	}
	return errBody
}

// after returns where the page that is asked for starts.
func (s *step) after() (string, error) {
	after := s.URL.Query().Get("after")
	if after != "" && !access.IsName(after) {
		return "", errCursor
	}
	return after, nil
}

// page is part of a list. Next, unless it is empty, is the after of the next part.
type page[Item any] struct {
	Items []Item `json:"items"`
	Next  string `json:"next,omitempty"`
}

func pageOf[Item any](items []Item, key func(Item) string) page[Item] {
	p := page[Item]{Items: append([]Item{}, items...)}
	if len(items) == pageSize {
		p.Next = key(items[pageSize-1])
	}
	return p
}

func respond(w http.ResponseWriter, answer any, refusal *Refusal) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if refusal != nil {
		if refusal.status == http.StatusUnauthorized {
			w.Header().Set("WWW-Authenticate", "Bearer")
		}
		w.WriteHeader(refusal.status)
		answer = refusal
	}
	_ = json.NewEncoder(w).Encode(answer) // fails only if the client has gone
}
