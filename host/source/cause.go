package source

import (
	"errors"
	"fmt"
	"strings"

	"example.com/scrim/host/fault"
	"example.com/scrim/host/sandbox"
)

// Cause explains a plugin's failure, with the setting or line that it blames.
func Cause(err error) string {
	cause := fault.Explain(err)
	if failure, ok := errors.AsType[*sandbox.Failure](err); ok {
		if failure.Setting != "" {
			cause += " (setting " + failure.Setting + ")"
		}
		if line := fmt.Sprint("line ", failure.Line); failure.Line > 0 && !strings.Contains(cause, line) {
			cause += " (" + line + ")"
		}
	}
	return cause
}
