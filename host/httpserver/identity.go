package httpserver

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"example.com/scrim/host/access"
	"example.com/scrim/host/auth"
)

// metadataPath is where RFC 9728 has a client look for who issues this server's tokens.
const metadataPath = "/.well-known/oauth-protected-resource"

// authenticate returns the agent whose token a request bears, or else answers it.
func (s *Server) authenticate(w http.ResponseWriter, r *http.Request) (access.Caller, bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if len(r.Header["Authorization"]) != 1 || !strings.EqualFold(scheme, "Bearer") {
		s.challenge(w, r, noToken)
		return access.Caller{}, false
	}
	caller, err := s.verifier.Verify(r.Context(), strings.TrimSpace(token), auth.Agent)
	switch {
	case errors.Is(err, auth.ErrUnavailable):
		s.deployment.Ledger.Count("ISSUER_UNAVAILABLE", "", "")
		s.metrics.Unverified.Inc()
		s.issuerLog.Do(func() { s.log.Error("tokens cannot be checked", "cause", err) })
		issuerDown.write(w)
	case err != nil:
		s.challenge(w, r, refusal{http.StatusUnauthorized, "invalid_token", err.Error()})
	}
	return caller, err == nil
}

func (s *Server) challenge(w http.ResponseWriter, r *http.Request, why refusal) {
	s.deployment.Unauthenticated()
	s.metrics.Unauthenticated.Inc()
	challenge := `Bearer resource_metadata="` + s.ownOrigin(r) + metadataPath + `/mcp"`
	if why != noToken { // RFC 6750 gives no error to a client that has not tried yet
		challenge += `, error="` + why.Code + `"`
	}
	w.Header().Set("WWW-Authenticate", challenge)
	w.Header().Set("Connection", "close") // or net/http would wait for the body before answering
	why.write(w)
}

func (s *Server) serveMetadata(w http.ResponseWriter, r *http.Request) {
	metadata := struct {
		Resource string   `json:"resource"`
		Name     string   `json:"resource_name"`
		Issuers  []string `json:"authorization_servers,omitempty"`
		Methods  []string `json:"bearer_methods_supported"`
	}{
		Resource: s.ownOrigin(r) + strings.TrimPrefix(r.URL.Path, metadataPath),
		Name:     "Scrim",
		Methods:  []string{"header"},
	}
	if issuer := s.verifier.Issuer(); issuer != "" {
		metadata.Issuers = []string{issuer}
	}
	body, _ := json.Marshal(metadata) // strings always encode
	writeJSON(w, http.StatusOK, body)
}
