// Package bridge is the client's side of a protected server: the HTTP client
// that carries a token, and MCP on stdio for clients that speak nothing else.
package bridge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"example.com/scrim/host/grant"
)

const (
	maxReplyBytes = 64 << 20
	// keptConnections is as many as a relay has calls running.
	keptConnections = 16
)

// Client sends requests to one server, with one token.
type Client struct {
	// HTTP adds the token to each request.
	HTTP *http.Client
	// Base is what /mcp and /v1/ follow.
	Base *url.URL
}

var bearerToken = regexp.MustCompile(`^[\w.~+/-]+=*$`)

// NewClient returns a client for the server at address, with or without its
// /mcp, that sends the token in SCRIM_TOKEN. So that the token reaches nobody
// else, it needs HTTPS beyond loopback and follows no redirect.
func NewClient(address string) (*Client, error) {
	server, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || server.Hostname() == "" || server.Scheme != "https" && server.Scheme != "http":
		return nil, errors.New("the server's URL must look like https://scrim.example.com")
	case server.User != nil || server.RawQuery != "" || server.ForceQuery || server.Fragment != "":
		return nil, errors.New("the server's URL must have no user, query or fragment; the token goes in SCRIM_TOKEN")
	case server.Scheme == "http" && !grant.IsLoopback(server.Hostname()):
		return nil, errors.New("the server's URL must be https unless its host is loopback, or the token would travel in the clear")
	}
	token := strings.TrimSpace(os.Getenv("SCRIM_TOKEN"))
	switch {
	case token == "":
		return nil, errors.New("SCRIM_TOKEN is not set; get a token from your issuer, or from `scrim token issue`")
	case !bearerToken.MatchString(token):
		return nil, errors.New("SCRIM_TOKEN must hold the token alone, with no quotes, spaces or Bearer")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = keptConnections
	if server.Scheme == "http" {
		transport.Proxy = nil
	}
	server.Path, server.RawPath = cmp.Or(strings.TrimSuffix(strings.TrimRight(server.Path, "/"), "/mcp"), "/"), ""
	return &Client{Base: server, HTTP: &http.Client{
		Transport:     bearer{transport, "Bearer " + token},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

type bearer struct {
	next          http.RoundTripper
	authorization string
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", b.authorization)
	return b.next.RoundTrip(request)
}

// post sends a message to /mcp, and fails only if no whole answer comes.
func (c *Client) post(ctx context.Context, message []byte, header http.Header) (status int, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Base.JoinPath("mcp").String(), bytes.NewReader(message))
	if err != nil {
		return 0, nil, unreachable(err)
	}
	maps.Copy(request.Header, header)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response, err := c.HTTP.Do(request)
	if err != nil {
		return 0, nil, unreachable(err)
	}
	defer response.Body.Close()
	body, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplyBytes))
	if err != nil {
		return 0, nil, fmt.Errorf("the server's answer was cut short, or is longer than %d MiB", maxReplyBytes>>20)
	}
	return response.StatusCode, body, nil
}

func unreachable(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return fmt.Errorf("the server did not answer (%w); check the URL, and that it is running", err)
}

// plainSentence is what may be repeated of a server's words, on a terminal or to an agent.
var plainSentence = regexp.MustCompile(`^[ -~]{1,300}$`)

// failure explains an answer that is not JSON-RPC, with a hint.
func failure(status int, body []byte) error {
	var refusal struct {
		Description string `json:"error_description"`
	}
	cause := http.StatusText(status)
	if json.Unmarshal(body, &refusal) == nil && plainSentence.MatchString(refusal.Description) {
		cause = refusal.Description
	}
	return fmt.Errorf("the server answered %d (%s); %s", status, cause, hint(status))
}

func hint(status int) string {
	switch {
	case status == http.StatusUnauthorized:
		return "put a fresh token for this server in SCRIM_TOKEN"
	case status == http.StatusForbidden:
		return "ask the server's operator what it allows"
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return "try again shortly"
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		return "redirects are not followed, so give the server's own URL"
	}
	return "check that the URL is a Scrim server's, and its scheme"
}
