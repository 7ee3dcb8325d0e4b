package operator

import (
	"errors"
	"net/http"
	"strings"

	"example.com/scrim/host/access"
	"example.com/scrim/host/approval"
	"example.com/scrim/host/casebook"
)

// Refusal is the body of every answer but 200. Its text is fixed, and its code is what the audit trail holds.
type Refusal struct {
	status  int
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Code + ": " + r.Message }

var (
	errRateLimited    = &Refusal{http.StatusTooManyRequests, "RATE_LIMITED", "too many requests; wait a moment"}
	errUnavailable    = &Refusal{http.StatusServiceUnavailable, "UNAVAILABLE", "the database or the token issuer failed; see the server's log, and try again"}
	errNoRoute        = &Refusal{http.StatusNotFound, "UNKNOWN_ROUTE", "there is no such method and path"}
	errTooLarge       = &Refusal{http.StatusRequestEntityTooLarge, "TOO_LARGE", "the body is larger than 16 KiB"}
	errBody           = &Refusal{http.StatusBadRequest, "INVALID_ARGUMENTS", "the body is not one JSON object with this route's members"}
	errCursor         = &Refusal{http.StatusBadRequest, "INVALID_ARGUMENTS", "after is not the next of an earlier page"}
	errPseudonym      = &Refusal{http.StatusBadRequest, "INVALID_ARGUMENTS", "the subject is not a pseudonym, such as SUBJ-0VYFHPY9"}
	errUnknownSubject = &Refusal{http.StatusNotFound, "UNKNOWN_SUBJECT", "this case has given out no such pseudonym"}
)

func unauthenticated(why string) *Refusal {
	return &Refusal{http.StatusUnauthorized, "UNAUTHENTICATED", why + "; get a fresh token for an operator, not an agent"}
}

func notPermitted(needs []access.Capability) *Refusal {
	names := make([]string, len(needs))
	for i, capability := range needs {
		names[i] = string(capability)
	}
	return &Refusal{http.StatusForbidden, "NOT_PERMITTED", "none of the token's roles has " + strings.Join(names, " or ") + "; see policy.roles"}
}

// refusals has the errors of other packages that an operator is told of.
var refusals = []struct {
	cause  error
	status int
	code   string
}{
	{casebook.ErrUnknown, http.StatusNotFound, "UNKNOWN_CASE"},
	{casebook.ErrClosed, http.StatusConflict, "CASE_CLOSED"},
	{approval.ErrReason, http.StatusBadRequest, "INVALID_ARGUMENTS"},
	{approval.ErrUnknown, http.StatusNotFound, "UNKNOWN_REQUEST"},
	{approval.ErrOwnRequest, http.StatusForbidden, "OWN_REQUEST"},
	{approval.ErrNotRequester, http.StatusForbidden, "NOT_REQUESTER"},
	{approval.ErrPending, http.StatusConflict, "NOT_APPROVED"},
	{approval.ErrApproved, http.StatusConflict, "ALREADY_APPROVED"},
	{approval.ErrRejected, http.StatusConflict, "REJECTED"},
	{approval.ErrUsed, http.StatusConflict, "ALREADY_USED"},
	{approval.ErrExpired, http.StatusConflict, "EXPIRED"},
}

func (a *api) refusalFor(s *step, err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	for _, r := range refusals {
		if errors.Is(err, r.cause) {
			return &Refusal{r.status, r.code, r.cause.Error()}
		}
	}
	a.Log.Error("an operator's request failed", "tool", s.record.Tool, "correlation", s.record.Correlation, "cause", err)
	return errUnavailable
}
