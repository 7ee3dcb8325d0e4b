package field

import "cmp"

// Result says in a few words what becomes of the field's values.
func (f *Field) Result() string {
	switch {
	case f.Action == Remove:
		return "removed"
	case f.Action == Redact:
		return "redacted"
	case f.Action == Synthesise:
		return "a synthetic name"
	case f.Kind == Ref:
		return "the pseudonym of a subject of type " + f.To
	case f.Action == Token:
		return "a token, " + f.Domain() + "-…"
	case f.Kind == Text:
		return "kept, with personal data replaced"
	case f.Values != nil || f.Pattern != "":
		return "kept if allowed, after the leak check"
	default:
		return "kept, after the leak check"
	}
}

// KeyDomain is the domain of a map's keys, and of a key field that names none.
const KeyDomain = "KEY"

// Domain returns the domain of the field's tokens. Equal values in one domain have equal tokens.
func (f *Field) Domain() string { return cmp.Or(f.Of, KeyDomain) }
