// Package httpserver is Scrim's face to the network. It decides which requests
// are heard, and whose they are; mcpserver and api answer them.
package httpserver

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"path"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"example.com/scrim/host/api"
	"example.com/scrim/host/auth"
	"example.com/scrim/host/config"
	"example.com/scrim/host/deployment"
	"example.com/scrim/host/mcpserver"
	"example.com/scrim/host/metrics"
	"example.com/scrim/host/operator"
	"example.com/scrim/host/provision/httpapi"
)

// Server serves a deployment's tools, the JSON API, health checks and metrics.
type Server struct {
	sockets    *Sockets
	deployment *deployment.Deployment
	verifier   *auth.Verifier
	mcp        *mcpserver.Server
	api        *api.Handler // checks its own tokens, and bounds its own bodies
	metrics    *metrics.Metrics
	log        *slog.Logger

	hosts     []string
	load      *load
	stopping  atomic.Bool
	readiness singleflight.Group
	issuerLog rate.Sometimes
}

// New returns a server that will answer on the sockets, and report version to its clients.
func New(ctx context.Context, sockets *Sockets, d *deployment.Deployment, version string, log *slog.Logger) (*Server, error) {
	// Tokens are still checked while the server stops.
	verifier, err := auth.NewVerifier(context.WithoutCancel(ctx), sockets.config)
	if err != nil {
		return nil, err
	}
	s := &Server{
		sockets:    sockets,
		deployment: d,
		verifier:   verifier,
		mcp:        mcpserver.New(d, version, log),
		api: api.New(
			api.Config{Verifier: verifier, Policy: d.Policy, Ledger: d.Ledger, Log: log},
			operator.Routes(operator.Config{DB: d.DB, Keys: d.Keys, Cases: d.Cases}),
			httpapi.Routes(d.TestData),
		),
		metrics:   metrics.New(),
		log:       log,
		hosts:     hostNames(&sockets.config.Server),
		load:      newLoad(sockets.config.Server.MaxRequests),
		issuerLog: rate.Sometimes{Interval: logInterval},
	}
	if sockets.metrics != nil {
		d.Observe(s.metrics.Observe)
	}
	return s, nil
}

// Serve answers requests until ctx ends, and then those that have begun.
func (s *Server) Serve(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	public := newHTTPServer(http.HandlerFunc(s.route), s.log)
	private := newHTTPServer(http.HandlerFunc(s.routeMetrics), s.log)

	where := []any{"url", s.sockets.public.url() + "/mcp"}
	group.Go(func() error { return public.Serve(s.sockets.public) })
	if socket := s.sockets.metrics; socket != nil {
		where = append(where, "metrics", socket.url()+"/metrics")
		group.Go(func() error { return private.Serve(socket) })
	}
	s.log.Info("listening", where...)

	<-ctx.Done()
	s.stopping.Store(true)
	s.log.Info("stopping")
	time.Sleep(s.sockets.config.Server.Drain)
	// Each request but a download has deadlines of its own, so this wait needs none.
	defer time.AfterFunc(transferTimeout, s.api.CutStreams).Stop()
	stopped := errors.Join(public.Shutdown(context.WithoutCancel(ctx)), private.Close())
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return stopped
}

// Reload reads the certificate again, from where c now says, and then reloads
// the deployment. It refuses any other change to the server and auth sections.
func (s *Server) Reload(ctx context.Context, c *config.Config) error {
	first := s.sockets.config
	fixed := c.Server
	if fixed.TLS != nil && first.Server.TLS != nil {
		fixed.TLS = first.Server.TLS
	}
	switch {
	case !reflect.DeepEqual(c.Auth, first.Auth):
		return c.Errorf([]string{"auth"}, "a change here needs a restart")
	case !reflect.DeepEqual(fixed, first.Server):
		return c.Errorf([]string{"server"}, "a change here, but for the certificate's files, needs a restart")
	}
	if err := s.sockets.loadCertificate(c); err != nil {
		return err
	}
	defer s.mcp.Refresh()
	return s.deployment.Reload(ctx, c)
}

// route has no ServeMux, whose redirects repeat the path that was asked for.
func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	if s.stopping.Load() {
		header.Set("Connection", "close") // so that no client is about to reuse it at the end
	}
	switch asked := r.URL.Path; {
	// A load balancer's probe may give any Host.
	case asked == "/healthz":
		w.WriteHeader(http.StatusOK)
	case asked == "/readyz":
		s.serveReadiness(w, r)
	case !s.knowsHost(r.Host):
		unknownHost.write(w)
	case !s.allowsOrigin(r):
		foreignOrigin.write(w)
	case asked == "/mcp" || asked == "/mcp/":
		s.serveMCP(w, r)
	case asked == metadataPath || asked == metadataPath+"/mcp":
		s.serveMetadata(w, r)
	case strings.HasPrefix(asked, "/v1/") && asked == path.Clean(asked):
		s.api.ServeHTTP(w, r)
	default:
		notFound.write(w)
	}
}

func (s *Server) routeMetrics(w http.ResponseWriter, r *http.Request) {
	switch {
	case !s.knowsHost(r.Host):
		unknownHost.write(w)
	case r.URL.Path != "/metrics":
		notFound.write(w)
	default:
		s.metrics.ServeHTTP(w, r)
	}
}

const readinessTimeout = 2 * time.Second

func (s *Server) serveReadiness(w http.ResponseWriter, r *http.Request) {
	// Anyone may ask, so all who ask at once share one probe of the database.
	_, err, _ := s.readiness.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), readinessTimeout)
		defer cancel()
		return nil, s.deployment.Ready(ctx)
	})
	if err != nil || s.stopping.Load() {
		notReady.write(w)
	}
}
