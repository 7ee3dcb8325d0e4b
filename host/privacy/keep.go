package privacy

import (
	"strings"

	"example.com/scrim/host/field"
	"example.com/scrim/host/fold"
	"example.com/scrim/host/instruction"
	"example.com/scrim/host/record"
)

// keep writes what is left of a kept value once personal data is out of it.
func (r *releaser) keep(leaf field.Leaf) bool {
	raw := leaf.Value
	// An instruction can hide in the characters that are stripped, so this reads the raw text.
	suspected := raw.Type == record.String && instruction.Suspected(raw.Text)
	if r.comparing && leaf.Namespace == "" && !suspected {
		return false
	}
	text := fold.Visible(raw.Text)
	switch {
	case leaf.Kind == field.Text && (r.blind || r.masked[leaf.Field]):
		r.writeString(Withheld)
		return true
	case leaf.Kind != field.Text && (!leaf.Allows(text) || r.leaks(leaf, text)):
		// Replacing only the match would show, by what surrounds it, what it was.
		r.writeString(Redacted)
		return true
	case suspected && r.WithholdInstructions:
		text = Withheld
	case leaf.Kind == field.Text:
		text = r.scrub(leaf, text)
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

// leaks reports whether a value that is kept whole must be redacted.
func (r *releaser) leaks(leaf field.Leaf, text string) bool {
	if r.known.InPublic(text) {
		r.matched(leaf.Field)
		return true
	}
	return r.masked[leaf.Field]
}

// scrub replaces the known values in text.
func (r *releaser) scrub(leaf field.Leaf, text string) string {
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
		if r.isForeign(span.Ref) {
			r.matched(leaf.Field)
		}
		scrubbed.WriteString(text[done:span.Start])
		scrubbed.WriteString(r.standIn(span.Ref))
		done = span.End
	}
	scrubbed.WriteString(text[done:])
	return scrubbed.String()
}
