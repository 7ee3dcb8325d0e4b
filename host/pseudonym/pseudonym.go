// Package pseudonym derives the names and tokens that stand for real values.
// Each is a keyed hash, so it is stable within a case, unrelated between cases,
// and needs no table.
package pseudonym

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"hash"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// KeySize is the length of a generated secret, and the least that NewKey takes.
const KeySize = 32

// Key is the secret behind every pseudonym. It is safe for concurrent use.
type Key struct{ macs sync.Pool }

type mac struct {
	hash.Hash
	message []byte
}

// NewKey makes a Key from at least KeySize random bytes.
func NewKey(secret []byte) (*Key, error) {
	if len(secret) < KeySize {
		return nil, fmt.Errorf("a key needs at least %d bytes", KeySize)
	}
	secret = slices.Clone(secret)
	return &Key{sync.Pool{New: func() any { return &mac{Hash: hmac.New(sha256.New, secret)} }}}, nil
}

// Scope makes the pseudonyms of one case.
type Scope struct {
	key            *Key
	tenant, caseID string
}

// Scope returns the scope of a tenant's case.
func (k *Key) Scope(tenant, caseID string) Scope { return Scope{k, tenant, caseID} }

// Subject returns the pseudonym of an entity, such as SUBJ-0VYFHPY9.
func (s Scope) Subject(entity, id string) string {
	return "SUBJ-" + s.digest("subject", entity, id).tag()
}

var subjectForm = regexp.MustCompile(`^SUBJ-[0-9A-Z]{8}$`)

// IsSubject reports whether text has the form of what Subject returns.
func IsSubject(text string) bool { return subjectForm.MatchString(text) }

// Source returns the alias of a source.
func (s Scope) Source(name string) string {
	return "ORGANISATION_IDENTITY-" + s.digest("source", "", name).tag()
}

// Token returns what stands for a value of some domain, such as INVOICE-7K2M9QXA.
func (s Scope) Token(domain, value string) string {
	return domain + "-" + s.digest("token", domain, value).tag()
}

// Shift returns the days by which an entity's dates move: up to a year either way, and never none.
func (s Scope) Shift(entity, id string) int {
	const most = 365
	d := s.digest("shift", entity, id)
	days := int(binary.BigEndian.Uint64(d[:])%(2*most)) - most
	if days >= 0 {
		days++
	}
	return days
}

type digest [sha256.Size]byte

// digest prefixes each input with its length, so that no two lists of inputs give one message.
func (s Scope) digest(purpose, domain, value string) (sum digest) {
	m := s.key.macs.Get().(*mac)
	defer s.key.macs.Put(m)
	m.message = m.message[:0]
	for _, input := range [...]string{purpose, s.tenant, s.caseID, domain, value} {
		input = norm.NFC.String(input)
		m.message = append(binary.BigEndian.AppendUint32(m.message, uint32(len(input))), input...)
	}
	m.Reset()
	m.Write(m.message)
	copy(sum[:], m.Sum(m.message[:0]))
	return sum
}

// Crockford's alphabet has no letters that can be read as digits.
var tags = base32.NewEncoding("0123456789ABCDEFGHJKMNPQRSTVWXYZ")

func (d digest) tag() string {
	var tag [8]byte
	tags.Encode(tag[:], d[:5])
	return string(tag[:])
}
