package main

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

// usageError is a mistake on the command line. It never quotes an argument,
// which may be a subject's id or a secret.
type usageError struct {
	command string // as in "scrim call"
	problem string
}

func (e usageError) Error() string {
	return fmt.Sprintf("%s; see `%s --help`", e.problem, e.command)
}

// misuse is what a flag or an argument says of a value that it refuses. It does not quote the value.
type misuse string

func (m misuse) Error() string { return string(m) }

// explainUsage rewords an error of kong's, most of which quote an argument.
func explainUsage(err error, args []string) usageError {
	usage := usageError{command: "scrim", problem: "the arguments are not valid"}
	failed, ok := errors.AsType[*kong.ParseError](err)
	if !ok || failed.Context == nil {
		return usage
	}
	parsed := failed.Context
	if selected := parsed.Selected(); selected != nil {
		usage.command = selected.FullPath()
	}
	text := err.Error()
	flags := parsed.Flags()
	refused := slices.IndexFunc(flags, func(flag *kong.Flag) bool { return strings.HasPrefix(text, "--"+flag.Name+": ") })
	switch problem, explained := errors.AsType[misuse](err); {
	case explained:
		usage.problem = string(problem)
	case refused >= 0:
		usage.problem = "--" + flags[refused].Name + " " + expectation(flags[refused])
	case parsed.Error != nil:
		unread := parsed.Path[len(parsed.Path)-1].Remainder()
		usage.problem = fmt.Sprintf("argument %d is not a command, flag or value that fits there", len(args)-len(unread)+1)
		if usage.command == testdataRunPath && !slices.Contains(args, "--") {
			usage.problem += "; put -- before the command to run"
		}
	case strings.HasPrefix(text, "expected "), strings.HasPrefix(text, "missing flags: "):
		usage.problem = text // these name only what is absent
	}
	return usage
}

func expectation(flag *kong.Flag) string {
	switch {
	case flag.IsBool():
		return "takes no value"
	case flag.Target.Type() == reflect.TypeFor[time.Duration](), flag.Target.Type() == reflect.TypeFor[*time.Duration]():
		return "takes a duration in s, m or h, such as 90m or 168h"
	}
	return "has no value, or one that does not fit"
}
