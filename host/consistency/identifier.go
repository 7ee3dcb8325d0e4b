package consistency

import (
	"strings"

	"example.com/scrim/host/fold"
)

// emailKey folds case and drops a display name. Accents, dots and plus tags stay, as each can name another mailbox.
func emailKey(value string) string {
	address := strings.TrimSpace(strings.ToLower(fold.Visible(value)))
	name, bracketed, found := strings.Cut(address, "<")
	if found && strings.HasSuffix(bracketed, ">") && !strings.Contains(name, "@") {
		address = strings.TrimSuffix(bracketed, ">")
	}
	return strings.TrimPrefix(address, "mailto:")
}

// identifierKey folds case and drops the separators that group an identifier for reading.
func identifierKey(value string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '.' || r == '/' || isDash(r) {
			return -1
		}
		return r
	}, fold.Key(value))
}
