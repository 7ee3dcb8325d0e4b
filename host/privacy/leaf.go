package privacy

import (
	"strings"

	"example.com/scrim/host/field"
	"example.com/scrim/host/fold"
	"example.com/scrim/host/instruction"
	"example.com/scrim/host/record"
)

// leaf writes what a leaf becomes, and reports whether it becomes anything.
func (r *releaser) leaf(leaf field.Leaf) bool {
	value := leaf.Value
	switch {
	case leaf.Field == nil, leaf.Action == field.Remove:
		return false
	case leaf.Action == field.Keep && value.Text != "":
		return r.keep(leaf)
	case r.comparing && (leaf.Namespace == "" || value.Text == ""):
		return false
	case leaf.Kind == field.Special: // even to have no such value says something
		r.writeString(Redacted)
	case value.Text == "":
		r.writeRaw(value)
	case leaf.Action == field.Token:
		r.writeString(r.token(leaf))
	case leaf.Action == field.Synthesise:
		r.writeString(r.synthetic(leaf))
	default:
		r.writeString(Redacted)
	}
	return true
}

func (r *releaser) token(leaf field.Leaf) string {
	if leaf.Kind == field.Ref {
		return r.scope.Subject(leaf.To, leaf.Value.Text)
	}
	return r.scope.Token(leaf.Domain(), leaf.Value.Text)
}

func (r *releaser) keep(leaf field.Leaf) bool {
	raw := leaf.Value
	// An instruction can hide in the characters that are stripped, so this reads the raw text.
	suspected := raw.Type == record.String && instruction.Suspected(raw.Text)
	if r.comparing && leaf.Namespace == "" && !suspected {
		return false
	}
	text := fold.Visible(raw.Text)
	switch {
	case leaf.Kind == field.Text && r.blind:
		r.writeString(Withheld)
		return true
	case leaf.Kind == field.Text:
		text = r.scrub(text)
	case !leaf.Allows(text), r.known.InPublic(text):
		// Replacing only the match would show, by what surrounds it, what it was.
		r.writeString(Redacted)
		return true
	}
	if text == raw.Text {
		r.writeRaw(raw)
	} else {
		r.writeString(text)
	}
	if suspected {
		r.flag()
	}
	return true
}

// scrub replaces the known values in text.
func (r *releaser) scrub(text string) string {
	r.spans = r.known.InText(text, r.spans[:0])
	if len(r.spans) == 0 {
		return text
	}
	var (
		scrubbed strings.Builder
		done     int
	)
	scrubbed.Grow(len(text))
	for _, span := range r.spans {
		scrubbed.WriteString(text[done:span.Start])
		scrubbed.WriteString(r.standIn(span.Ref))
		done = span.End
	}
	scrubbed.WriteString(text[done:])
	return scrubbed.String()
}
