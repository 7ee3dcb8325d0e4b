// Package instruction recognises text that tries to direct the AI agent reading it. A flag is a warning, not a defence.
package instruction

import "strings"

// Suspected reports whether text has the shape of an instruction aimed at an agent.
func Suspected(text string) bool {
	_, rest, found := strings.Cut(strings.ToLower(text), "ignore ")
	return found && strings.Contains(rest, "instructions")
}
