// Package state keeps what Scrim stores between runs, in the state folder.
package state

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/scrim/host/config"
	"example.com/scrim/host/pseudonym"
	"example.com/scrim/host/secret"
)

// The key file's format 1 is one line: keyPrefix and pseudonym.KeySize bytes in hex.
const (
	keyFile   = "pseudonym.key"
	keyPrefix = "scrim-key-1:"
)

// Key returns the key behind every pseudonym: the one that the configuration
// gives, or else the state folder's, which is generated on first use.
func Key(c *config.Config) (*pseudonym.Key, error) {
	if c.Key.IsSet() {
		key, err := givenKey(c.Key, c.Site().Dir)
		if err != nil {
			return nil, c.Errorf([]string{"key"}, "%w", err)
		}
		return key, nil
	}
	path := filepath.Join(c.State, keyFile)
	key, err := storedKey(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = generateKey(path); err == nil {
			key, err = storedKey(path)
		}
	}
	if err != nil {
		return nil, c.Errorf([]string{"state"}, "%w", err)
	}
	return key, nil
}

func givenKey(ref secret.Ref, dir string) (*pseudonym.Key, error) {
	text, err := ref.Resolve(dir)
	if err != nil {
		return nil, err
	}
	text = strings.Join(strings.Fields(text), "") // encoders wrap long lines
	if strings.HasPrefix(text, keyPrefix) {
		if key, ok := parseStored(text); ok {
			return key, nil
		}
	} else if raw, err := decodeKey(text); err == nil && len(raw) >= pseudonym.KeySize {
		return pseudonym.NewKey(raw)
	}
	return nil, fmt.Errorf("expected at least %d random bytes in hex or base64; make them with `openssl rand -hex %[1]d`", pseudonym.KeySize)
}

// decodeKey never reads hex digits as base64, which would make another key of one that lost a digit.
func decodeKey(text string) ([]byte, error) {
	if digits := strings.TrimPrefix(text, "0x"); strings.Trim(digits, "0123456789abcdefABCDEF") == "" {
		return hex.DecodeString(digits)
	}
	return base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimRight(text, "=")))
}

func parseStored(text string) (*pseudonym.Key, bool) {
	digits, found := strings.CutPrefix(text, keyPrefix)
	raw, err := hex.DecodeString(digits)
	if !found || err != nil || len(raw) != pseudonym.KeySize {
		return nil, false
	}
	key, err := pseudonym.NewKey(raw)
	return key, err == nil
}

func storedKey(path string) (*pseudonym.Key, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("the key cannot be read: %w", err)
	}
	damaged := fmt.Errorf("%s is damaged, or from a later release; restore it from a backup, since a new key would change every pseudonym", path)
	const longest = 1024
	switch {
	case !info.Mode().IsRegular() || info.Size() > longest:
		return nil, damaged
	case info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows": // Windows has no such bits
		return nil, fmt.Errorf("%s is open to other users; run chmod 600 on it", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the key cannot be read: %w", err)
	}
	key, ok := parseStored(strings.TrimSpace(string(content)))
	if !ok {
		return nil, damaged
	}
	return key, nil
}

func generateKey(path string) error {
	raw := make([]byte, pseudonym.KeySize)
	rand.Read(raw)
	if err := createOnce(path, keyPrefix+hex.EncodeToString(raw)+"\n"); err != nil {
		return fmt.Errorf("the key cannot be stored: %w; name a folder that this user can write to, or give key", err)
	}
	return nil
}
