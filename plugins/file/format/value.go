package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"

	"example.com/scrim/sdk/abi"
)

func afterWhitespace(text []byte, at int) int {
	for at < len(text) && isWhitespace(text[at]) {
		at++
	}
	return at
}

func isWhitespace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

// valueLength finds where the JSON value with which text starts would end if
// it were valid, or returns -1 if the text ends first.
func valueLength(text []byte) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '"':
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
			if depth == 0 && at < len(text) {
				return at + 1
			}
		case c == '{' || c == '[':
			depth++
		case depth == 0 && (c == ',' || c == '}' || c == ']' || isWhitespace(c)):
			return at
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return -1
}

// parseValue returns the length of the valid value with which text starts.
func parseValue(text []byte, _ bool) (int, error) {
	length := valueLength(text)
	switch {
	case length < 0 && len(text) == maxRecord && isBroken(text):
		return 0, cause(abi.BadSyntax)
	case length < 0:
		return 0, errShort
	case !json.Valid(text[:length]):
		return 0, cause(abi.BadSyntax)
	}
	return length, nil
}

// measureValue is parseValue for text that is known to be valid.
func measureValue(text []byte, _ bool) (int, error) {
	if length := valueLength(text); length >= 0 {
		return length, nil
	}
	return 0, errShort
}

// isBroken tells a value that lacks a quote or a bracket from one that is only long.
func isBroken(unfinished []byte) bool {
	_, broken := errors.AsType[*json.SyntaxError](json.NewDecoder(bytes.NewReader(unfinished)).Decode(new(json.RawMessage)))
	return broken
}

// unquote returns the text of a valid string.
func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal(quoted, &text) // it is valid
	return []byte(text)
}

// members yields the names and values of a valid object.
func members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		at := 0
		next := func() []byte { // passes one mark, and the value after it
			start := afterWhitespace(object, at+1)
			end := start + valueLength(object[start:])
			at = afterWhitespace(object, end)
			return object[start:end]
		}
		for object[at] != '}' {
			if name := next(); len(name) == 0 || !yield(unquote(name), next()) {
				return
			}
		}
	}
}

// find returns a value at a dotted path, and how many there are. A member's own name may hold dots.
func find(object, path []byte, equal func(a, b []byte) bool) (found []byte, count int) {
	for name, value := range members(object) {
		if equal(name, path) {
			found, count = value, count+1
		} else if len(name) < len(path) && path[len(name)] == '.' && value[0] == '{' && equal(name, path[:len(name)]) {
			if inner, n := find(value, path[len(name)+1:], equal); n > 0 {
				found, count = inner, count+n
			}
		}
	}
	return found, count
}

// memberKey returns a valid object's key as text, and whether it has the member at all.
func memberKey(object, path []byte) (key []byte, present bool, err error) {
	value, count := find(object, path, bytes.Equal)
	if count == 0 {
		value, count = find(object, path, bytes.EqualFold)
	}
	switch {
	case count == 0:
		return nil, false, nil
	case count > 1:
		return nil, true, cause(abi.RepeatedColumn)
	case value[0] == 'n':
		return nil, true, nil
	case value[0] == '"':
		return bytes.TrimSpace(unquote(value)), true, nil
	case value[0] == '{' || value[0] == '[':
		return nil, true, cause(abi.BadKey)
	}
	// A data frame writes 16 as 16.0 once its column has a gap.
	return bytes.TrimSuffix(value, []byte(".0")), true, nil
}
