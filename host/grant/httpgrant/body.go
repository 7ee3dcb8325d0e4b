package httpgrant

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

// bodyTemplate is the JSON text of a POST.
type bodyTemplate string

const jsonString = `"(?:[^"\\]|\\.)*"`

var (
	// bodyPart finds a free member, any other string, or {id} in the place of a number.
	bodyPart = regexp.MustCompile(`(` + jsonString + `)\s*:\s*"\{any\}"|` + jsonString + `|\{id\}`)
	// selecting is the text before an {id} that is GraphQL's own, as in {customer{orders{id}}}.
	selecting = regexp.MustCompile(`\{.*[\w)]\s*$`)
	integer   = regexp.MustCompile(`^(0|-?[1-9][0-9]*)$`)
)

func (b bodyTemplate) check() error {
	one, _ := b.bind("1", nil)
	two, _ := b.bind("2", nil)
	switch {
	case !json.Valid([]byte(one)):
		return errors.New(`it must be JSON text, such as '{"customer": "{id}"}'`)
	case strings.Contains(one, freeMark):
		return errors.New(`"{any}" may only be a member's whole value`)
	case one == two:
		return errors.New("it has no {id}, so every subject would get the same answer")
	}
	return nil
}

// bind fills in the id and the free members, which it takes out of params. A free member with no value is null.
func (b bodyTemplate) bind(id string, params map[string]json.RawMessage) (body string, ok bool) {
	ok = true
	body = bodyPart.ReplaceAllStringFunc(string(b), func(part string) string {
		if part == idMark {
			ok = ok && integer.MatchString(id)
			return id
		}
		if name := bodyPart.FindStringSubmatch(part)[1]; name != "" {
			value, given := params[unquote(name)]
			if delete(params, unquote(name)); !given {
				return name + ":null"
			}
			return name + ":" + string(value)
		}
		filled, sendable := fillString(part, id)
		ok = ok && sendable
		return filled
	})
	return body, ok
}

// fillString puts the id into a JSON string, which keeps its quotes.
func fillString(literal, id string) (filled string, ok bool) {
	if literal == `"`+idMark+`"` {
		quoted, _ := json.Marshal(id) // a string always encodes
		return string(quoted), id != "" && unquote(string(quoted)) == id
	}
	pieces := strings.Split(literal, idMark)
	filled, ok = pieces[0], true
	for _, piece := range pieces[1:] {
		if selecting.MatchString(filled) {
			filled += idMark + piece
		} else {
			filled, ok = filled+id+piece, word.MatchString(id)
		}
	}
	return filled, ok
}

// unquote returns the text of a JSON string, or the spelling of a number.
func unquote(literal string) string {
	var text string
	if json.Unmarshal([]byte(literal), &text) != nil {
		return literal
	}
	return text
}
