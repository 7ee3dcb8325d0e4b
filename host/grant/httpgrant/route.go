package httpgrant

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const (
	idMark   = "{id}"
	freeMark = "{any}"
)

// errUnsendable says that the subject's id cannot go where a template puts it.
var errUnsendable = errors.New("the id cannot be sent safely")

// target is a path and query, decoded. Requests are checked in this form and
// encoded afresh from it, so the upstream never gets a spelling that was not checked.
type target struct {
	segments []string
	query    url.Values
}

func parseTarget(text string) (t target, ok bool) {
	path, query, _ := strings.Cut(text, "?")
	path, rooted := strings.CutPrefix(path, "/")
	t.segments = strings.Split(path, "/")
	for i, segment := range t.segments {
		decoded, err := url.PathUnescape(segment)
		if err != nil || !isPlainSegment(decoded) && (decoded != "" || i < len(t.segments)-1) {
			return target{}, false
		}
		t.segments[i] = decoded
	}
	var err error
	t.query, err = url.ParseQuery(query)
	return t, rooted && err == nil && !strings.Contains(text, "#")
}

var escape = regexp.MustCompile(`%[[:xdigit:]]{2}`)

// isPlainSegment reports whether text stays one segment even behind a proxy
// that decodes twice, or a server that drops what follows a semicolon.
func isPlainSegment(text string) bool {
	name, _, _ := strings.Cut(text, ";")
	return strings.Trim(name, ". ") != "" && !strings.ContainsAny(text, `/\`) && !hasControl(text) && !escape.MatchString(text)
}

// word is an id that cannot end a quotation or add a term in a search expression.
var word = regexp.MustCompile(`^[\pL\pN_][\pL\pN\pM_.@+-]*$`)

// fill puts the id into one segment or value. Where the id is only a part of
// it, the rest is in a language that the host cannot escape for, so the id must be a word.
func fill(text, id string) (filled string, ok bool) {
	if !strings.Contains(text, idMark) {
		return text, true
	}
	return strings.ReplaceAll(text, idMark, id), text == idMark && id != "" || word.MatchString(id)
}

func (t target) bind(id string) (bound target, ok bool) {
	bound = target{make([]string, len(t.segments)), make(url.Values, len(t.query))}
	for i, segment := range t.segments {
		if bound.segments[i], ok = fill(segment, id); !ok || bound.segments[i] != segment && !isPlainSegment(bound.segments[i]) {
			return target{}, false
		}
	}
	for name, values := range t.query {
		for _, value := range values {
			if value, ok = fill(value, id); !ok {
				return target{}, false
			}
			bound.query.Add(name, value)
		}
	}
	return bound, true
}

// at returns the target's URL. Servers differ on whether + is a space, so none is sent.
func (t target) at(origin *url.URL) *url.URL {
	var path strings.Builder
	for _, segment := range t.segments {
		path.WriteString("/" + strings.ReplaceAll(url.PathEscape(segment), "+", "%2B"))
	}
	return &url.URL{
		Scheme: origin.Scheme, Host: origin.Host,
		Path: "/" + strings.Join(t.segments, "/"), RawPath: path.String(),
		RawQuery: strings.ReplaceAll(t.query.Encode(), "+", "%20"),
	}
}

// route is one entry of the grant's paths.
type route struct {
	target
	prefix bool
	// free names the parameters that may be absent or have any one value.
	free []string
}

var placeholder = regexp.MustCompile(`\{\s*\w+\s*\}`)

func parseRoute(text string) (route, error) {
	t, ok := parseTarget(text)
	if !ok {
		return route{}, errors.New("it must start with /, and hold no .., //, # or encoded slash; write % as %25, and ; in a query as %3B")
	}
	r := route{target: t, prefix: strings.HasSuffix(text, "/") && !strings.Contains(text, "?")}
	if r.prefix {
		r.segments = r.segments[:len(r.segments)-1]
	}
	fixed := slices.Clone(r.segments)
	for name, values := range r.query {
		if slices.Equal(values, []string{freeMark}) {
			r.free = append(r.free, name)
			delete(r.query, name)
		}
		if placeholder.MatchString(name) {
			return route{}, errors.New("a parameter's name cannot be filled in")
		}
		fixed = append(fixed, r.query[name]...)
	}
	for _, mark := range placeholder.FindAllString(strings.Join(fixed, "/"), -1) {
		if mark != idMark {
			return route{}, errors.New("only {id}, and {any} as a parameter's whole value, may stand in braces")
		}
	}
	return r, nil
}

// admit returns nil if the route covers the target for this subject.
func (r route) admit(t target, id string) error {
	want, ok := r.bind(id)
	segments := t.segments
	if r.prefix && len(segments) > len(want.segments) {
		segments = segments[:len(want.segments)]
	} else if r.prefix {
		return errPath
	}
	if !ok || !slices.Equal(segments, want.segments) {
		return errPath
	}
	for name, values := range want.query {
		if !slices.Equal(t.query[name], values) {
			return errQuery
		}
	}
	for name, values := range t.query {
		free := r.prefix && !overridesMethod(name) || slices.Contains(r.free, name) && len(values) == 1
		if !free && !want.query.Has(name) {
			return errQuery
		}
	}
	return nil
}

// overridesMethod knows the parameters that web frameworks take for the method.
func overridesMethod(name string) bool {
	name = strings.ToLower(name)
	return name == "_method" || strings.Contains(strings.ReplaceAll(name, "-", ""), "httpmethod")
}
