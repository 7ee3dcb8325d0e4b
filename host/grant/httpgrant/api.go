package httpgrant

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"golang.org/x/time/rate"

	"example.com/scrim/host/grant"
	"example.com/scrim/sdk/abi"
)

// distinctive is the length from which a secret in a reply is no coincidence.
const distinctive = 16

// api is an open grant.
type api struct {
	scope
	searches   map[string]*scope
	headers    http.Header
	credential credential
	pace       *rate.Limiter
	transport  *http.Transport
}

func (a *api) Use(ctx context.Context, call grant.Call, message []byte) ([]byte, error) {
	line, body, _ := bytes.Cut(message, []byte("\n"))
	var asked abi.HTTPRequest
	if json.Unmarshal(line, &asked) != nil {
		return nil, errMalformed
	}
	within, values := &a.scope, subject(call.ID)
	if call.Op == abi.OpSearch {
		if within, values = a.searches[call.Search], call.Arguments.Named; within == nil {
			return nil, errNoSearch
		}
	}
	r, err := within.allow(asked, body, values)
	switch {
	case errors.Is(err, errUnsendable) && call.Op == abi.OpSearch:
		return nil, errArgument
	case errors.Is(err, errUnsendable):
		return encode(response{status: http.StatusNotFound})
	case err != nil:
		return nil, err
	}
	if within.hasOwnBody(r.method) {
		asked.Header = withJSONType(asked.Header)
	}
	if r.header, err = mergeHeaders(a.headers, asked.Header); err != nil {
		return nil, err
	}
	answer, err := a.follow(ctx, r, within, values)
	if err != nil {
		return nil, err
	}
	return encode(answer)
}

// withJSONType keeps a plugin from having the operator's body read as a form,
// in which a free member could spell parameters of its own.
func withJSONType(header map[string]string) map[string]string {
	typed := map[string]string{}
	for name, value := range header {
		typed[http.CanonicalHeaderKey(name)] = value
	}
	typed["Content-Type"] = "application/json"
	return typed
}

func encode(answer response) ([]byte, error) {
	var reply bytes.Buffer
	encoder := json.NewEncoder(&reply)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(abi.HTTPResponse{Status: answer.status, Header: visibleHeaders(answer.header)})
	reply.Write(answer.body)
	if len(answer.secret) >= distinctive && bytes.Contains(reply.Bytes(), []byte(answer.secret)) {
		return nil, errEchoed
	}
	return reply.Bytes(), err
}

// Probe gets a token if the grant uses them, and sees that the origin answers a request without credentials.
func (a *api) Probe(ctx context.Context) error {
	if _, err := a.credential.secret(ctx); err != nil {
		return err
	}
	root := target{segments: []string{""}}
	_, err := a.exchange(ctx, request{method: http.MethodHead, url: root.at(a.origin), header: a.headers})
	return err
}

func (a *api) Close() error {
	a.transport.CloseIdleConnections()
	if tokens := a.credential.tokens; tokens != nil {
		tokens.client.CloseIdleConnections()
	}
	return nil
}
