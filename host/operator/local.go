package operator

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"

	"example.com/scrim/host/access"
	"example.com/scrim/host/auth"
	"example.com/scrim/host/bridge"
	"example.com/scrim/host/config"
	"example.com/scrim/host/deployment"
)

// Locally calls use with a client of an API that runs in this process, on the
// configuration's state. It checks and audits as a server does, but starts no source.
func Locally(ctx context.Context, c *config.Config, token string, log *slog.Logger, use func(Client) error) (err error) {
	local := *c
	local.Cases = config.Cases{} // closing idle cases is left to processes that serve
	records, err := deployment.OpenRecords(ctx, &local, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, records.Close()) }()
	verifier, err := auth.NewVerifier(ctx, c)
	if err != nil {
		return err
	}

	policy := c.Policy.Access()
	handler := New(Config{
		Verifier: verifier, Policy: func() *access.Policy { return &policy },
		DB: records.DB, Keys: records.Keys, Cases: records.Cases, Ledger: records.Ledger, Log: log,
	})
	return use(inProcess(handler, token))
}

// inProcess returns a client that hands its requests to a handler, so that no port is opened.
func inProcess(handler http.Handler, token string) Client {
	return Client{Send: func(ctx context.Context, method, path string, body []byte) (bridge.Response, error) {
		request, err := http.NewRequestWithContext(ctx, method, path, bytes.NewReader(body))
		if err != nil {
			return bridge.Response{}, err
		}
		request.Header.Set("Authorization", "Bearer "+token)
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		return bridge.Response{Status: response.Code, Body: response.Body.Bytes()}, nil
	}}
}
