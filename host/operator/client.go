package operator

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/google/uuid"

	"example.com/scrim/host/bridge"
	"example.com/scrim/host/casebook"
	"example.com/scrim/host/inspect"
)

// Client calls the API. When the API refuses, the error is a *Refusal.
type Client struct {
	// Send makes one request with an operator's token, as bridge.Client.Do does.
	Send func(ctx context.Context, method, path string, body []byte) (bridge.Response, error)
}

// Ask makes a request to re-identify somebody.
func (c Client) Ask(ctx context.Context, q Question, reason string) (r Request, err error) {
	err = c.post(ctx, "/v1/reidentifications", requestBody{q, reason}, &r)
	return r, err
}

// Requests returns the requests that the operator may see, oldest first.
func (c Client) Requests(ctx context.Context) ([]Request, error) {
	return list[Request](ctx, c, "/v1/reidentifications")
}

// Approve approves somebody else's request.
func (c Client) Approve(ctx context.Context, id string) (r Request, err error) {
	err = c.advance(ctx, id, "approve", &r)
	return r, err
}

// Reject rejects somebody else's request.
func (c Client) Reject(ctx context.Context, id string) (r Request, err error) {
	err = c.advance(ctx, id, "reject", &r)
	return r, err
}

// Reveal spends the approval of the operator's own request.
func (c Client) Reveal(ctx context.Context, id string) (who Identity, err error) {
	err = c.advance(ctx, id, "reveal", &who)
	return who, err
}

// Cases returns the tenant's cases.
func (c Client) Cases(ctx context.Context) ([]casebook.Summary, error) {
	return list[casebook.Summary](ctx, c, "/v1/cases")
}

// CloseCase returns once the case is closed on every replica.
func (c Client) CloseCase(ctx context.Context, name string) error {
	return c.post(ctx, "/v1/cases/close", closeBody{name}, &closeBody{})
}

func list[Item any](ctx context.Context, c Client, path string) (items []Item, err error) {
	for after := ""; ; {
		var p page[Item]
		if err := c.call(ctx, http.MethodGet, path+"?after="+url.QueryEscape(after), nil, &p); err != nil {
			return nil, err
		}
		if items, after = append(items, p.Items...), p.Next; after == "" {
			return items, nil
		}
	}
}

func (c Client) post(ctx context.Context, path string, body, answer any) error {
	content, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return c.call(ctx, http.MethodPost, path, content, answer)
}

// advance takes a step on one request.
func (c Client) advance(ctx context.Context, id, step string, answer any) error {
	// Anything else might change the path, or be a real id that a proxy would log.
	if uuid.Validate(id) != nil {
		return errors.New("that is not a request's id; `scrim reidentify list` shows them")
	}
	return c.call(ctx, http.MethodPost, "/v1/reidentifications/"+id+"/"+step, nil, answer)
}

func (c Client) call(ctx context.Context, method, path string, body []byte, answer any) error {
	response, err := c.Send(ctx, method, path, body)
	if err != nil {
		return err
	}
	if response.Status == http.StatusOK && json.Unmarshal(response.Body, answer) == nil {
		return nil
	}
	var refusal Refusal
	if json.Unmarshal(response.Body, &refusal) != nil || refusal.Code == "" {
		return response.Failure()
	}
	const longest = 300
	return &Refusal{response.Status, inspect.Name(refusal.Code), inspect.Escape(refusal.Message, longest)}
}
