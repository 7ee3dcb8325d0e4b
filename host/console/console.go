// Package console serves the operator's web console.
package console

import (
	"log/slog"
	"net/http"
)

// Config is what the console needs.
type Config struct {
	API       http.Handler
	Key       []byte
	DemoToken string
	Log       *slog.Logger
}

// New returns the console.
func New(Config) http.Handler { return http.NotFoundHandler() }
