package guess

import (
	"regexp"
	"sync"
)

// pattern is compiled when first used, so that other commands do not pay for it at their start.
type pattern func() *regexp.Regexp

func anywhere(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func whole(expression string) pattern { return anywhere(`^(?:` + expression + `)$`) }

func (p pattern) matches(text string) bool { return p().MatchString(text) }

func (p pattern) replace(text, with string) string { return p().ReplaceAllString(text, with) }
