package privacy

import (
	"strconv"
	"time"

	"example.com/scrim/host/blur"
	"example.com/scrim/host/field"
	"example.com/scrim/host/record"
)

// leaf writes what a leaf becomes, and reports whether it becomes anything.
func (r *releaser) leaf(leaf field.Leaf) bool {
	if leaf.Field == nil {
		return false
	}
	action := r.Profile.Action(leaf.Field)
	written := r.act(leaf, action)
	if written && action != field.Keep || action == field.Remove {
		r.Trace.count(string(action))
	}
	return written
}

func (r *releaser) act(leaf field.Leaf, action field.Action) bool {
	switch value := leaf.Value; {
	case action == field.Remove:
		return false
	case action == field.Keep && value.Text != "" && leaf.Kind != field.BirthDate:
		return r.keep(leaf)
	case r.comparing && (leaf.Namespace == "" || value.Text == ""):
		return false
	case leaf.Kind == field.Special: // even to have no such value says something
		r.writeString(Redacted)
	case value.Text == "":
		r.writeRaw(value)
	case action == field.Token:
		r.writeString(r.token(leaf))
	case action == field.Synthesise:
		r.writeString(r.synthetic(leaf))
	case action == field.Redact:
		r.writeString(Redacted)
	default:
		r.writeBlurred(leaf, action)
	}
	return true
}

func (r *releaser) writeBlurred(leaf field.Leaf, action field.Action) {
	text, ok := r.blurred(leaf, action)
	_, notNumber := strconv.ParseUint(text, 10, 64)
	switch {
	case !ok:
		r.writeString(Redacted)
	case leaf.Value.Type == record.Number && action == field.Shift && notNumber == nil: // a Unix time
		r.writeRaw(&record.Value{Type: record.Number, Text: text})
	default:
		r.writeString(text)
	}
}

func (r *releaser) blurred(leaf field.Leaf, action field.Action) (string, bool) {
	if leaf.Kind == field.Money {
		return blur.Amount(leaf.Value.Text)
	}
	date, ok := blur.ReadDate(leaf.Value.Text, r.Region)
	switch {
	case !ok, leaf.Kind == field.Date && (!leaf.Allows(leaf.Value.Text) || r.leaks(leaf, leaf.Value.Text)):
		return "", false
	case action == field.Shift:
		return date.Shift(r.Scope.Shift(r.Entity, r.ID))
	case action == field.Band:
		return date.Age(time.Now())
	case action == field.Keep:
		return date.String(), true
	case leaf.Kind == field.BirthDate:
		return date.Year(), true
	default:
		return date.Month(), true
	}
}
