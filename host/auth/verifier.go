// Package auth turns a bearer token into a caller. Tokens are JWTs from an
// OpenID Connect issuer, or from the embedded one.
package auth

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/json"
	"github.com/go-jose/go-jose/v4/jwt"
	lru "github.com/hashicorp/golang-lru/v2"

	"example.com/scrim/host/access"
	"example.com/scrim/host/config"
)

// Audience is whom a token is for.
type Audience int

// The audiences. No token has both.
const (
	Agent Audience = iota
	Operator
)

const (
	maxTokenSize     = 16 << 10
	rememberedTokens = 2048
	// leeway is how far the issuer's clock may be from ours.
	leeway = 30 * time.Second
)

// algorithms has none that is symmetric, for which a public key could pass as the secret.
var algorithms = []jose.SignatureAlgorithm{
	jose.EdDSA, jose.ES256, jose.ES384, jose.ES512,
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512,
}

// Verifier checks one issuer's tokens. It is safe for concurrent use.
type Verifier struct {
	settings config.Auth
	keys     *keyCache
	// readAbout reads an about claim.
	readAbout func(string) (access.Subject, bool)
	verified  *lru.Cache[string, *verdict]
	now       func() time.Time
}

// verdict is what a well-signed token says. It holds for as long as keys is the issuer's set.
type verdict struct {
	caller      access.Caller
	audience    Audience
	from, until time.Time
	keys        *keySet
}

// NewVerifier returns the verifier for the configured issuer, or else the embedded one.
// It does not contact the issuer until a token needs it, nor after ctx has ended.
func NewVerifier(ctx context.Context, c *config.Config) (*Verifier, error) {
	verified, err := lru.New[string, *verdict](rememberedTokens)
	if err != nil {
		return nil, err
	}
	v := &Verifier{verified: verified, now: time.Now}
	if c.Auth.Issuer == "" {
		issuer, err := NewIssuer(c)
		if err != nil {
			return nil, err
		}
		v.settings, v.readAbout, v.keys = embedded, issuer.unseal, newKeyCache(ctx, issuer.publicKeys)
		return v, nil
	}
	issuer, err := newProvider(c)
	if err != nil {
		return nil, err
	}
	v.settings, v.readAbout, v.keys = c.Auth, ParseAbout, newKeyCache(ctx, issuer.publicKeys)
	return v, nil
}

// Issuer returns the issuer's URL, or "" for the embedded one.
func (v *Verifier) Issuer() string {
	if v.settings == embedded {
		return ""
	}
	return v.settings.Issuer
}

// Verify returns a token's caller, whose Roles are shared and must not be changed.
// Its errors are fixed text that may be shown to the client. All but ErrUnavailable refuse the token.
func (v *Verifier) Verify(ctx context.Context, token string, audience Audience) (access.Caller, error) {
	if len(token) > maxTokenSize {
		return access.Caller{}, errTooLarge
	}
	now := v.now()
	known, err := v.judge(ctx, token, now)
	switch {
	case err != nil:
		return access.Caller{}, err
	case now.After(known.until):
		return access.Caller{}, errExpired
	case now.Before(known.from):
		return access.Caller{}, errEarly
	case known.audience != audience:
		return access.Caller{}, errAudience
	}
	return known.caller, nil
}

func (v *Verifier) judge(ctx context.Context, token string, now time.Time) (*verdict, error) {
	if known, ok := v.verified.Get(token); ok {
		if keys, err := v.keys.current(ctx, now); err != nil || keys == known.keys {
			return known, err
		}
	}
	signed, err := jose.ParseSignedCompact(token, algorithms)
	if _, ok := errors.AsType[*jose.ErrUnexpectedSignatureAlgorithm](err); ok {
		return nil, errAlgorithm
	}
	if err != nil {
		return nil, errMalformed
	}
	// The issuer is read first, so that another's tokens never cause a fetch.
	payload := signed.UnsafePayloadWithoutVerification()
	var registered jwt.Claims
	if json.Unmarshal(payload, &registered) != nil {
		return nil, errMalformed
	}
	if registered.Issuer != v.settings.Issuer {
		return nil, errIssuer
	}
	keys, err := v.keys.verify(ctx, signed, now)
	if err != nil {
		return nil, err
	}
	known, err := v.read(registered, payload)
	if err != nil {
		return nil, err
	}
	known.keys = keys
	v.verified.Add(strings.Clone(token), known) // a copy, so that the request is not kept
	return known, nil
}

func (v *Verifier) read(registered jwt.Claims, payload []byte) (*verdict, error) {
	known := &verdict{from: registered.NotBefore.Time().Add(-leeway), until: registered.Expiry.Time().Add(leeway)}
	agent := registered.Audience.Contains(v.settings.Audience)
	operator := v.settings.OperatorAudience != "" && registered.Audience.Contains(v.settings.OperatorAudience)
	switch {
	case registered.Expiry == nil:
		return nil, errNoExpiry
	case agent && operator:
		return nil, errBoth
	case operator:
		known.audience = Operator
	case !agent:
		return nil, errAudience
	}
	var err error
	known.caller, err = v.readCaller(payload)
	return known, err
}
