package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Limits on what Parse reads.
const (
	MaxDepth  = 64
	MaxValues = 1_000_000
)

// Why Parse refuses its input.
var (
	ErrSyntax       = errors.New("not valid JSON in UTF-8")
	ErrDuplicateKey = errors.New("an object repeats a key")
	ErrTooDeep      = fmt.Errorf("nested more than %d deep", MaxDepth)
	ErrTooMany      = fmt.Errorf("more than %d values", MaxValues)
)

// Parse reads one JSON value in one pass. The result's strings share text's
// memory. An error gives the byte at fault and nothing of the content.
func Parse(text string) (Value, error) {
	p := parsers.Get().(*parser)
	defer p.release()
	p.text = text

	value, err := p.value(0)
	if p.skipSpace(); err == nil && p.at < len(text) {
		err = ErrSyntax
	}
	if err != nil {
		return Value{}, fmt.Errorf("byte %d: %w", p.at, err)
	}
	return value, nil
}

type parser struct {
	text   string
	at     int
	values int
	// open holds the items of unfinished containers, so that each container is
	// allocated once, at its size.
	open []Value
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func (p *parser) release() {
	clear(p.open)
	*p = parser{open: p.open[:0]}
	parsers.Put(p)
}

func (p *parser) value(depth int) (Value, error) {
	if p.values++; p.values > MaxValues {
		return Value{}, ErrTooMany
	}
	p.skipSpace()
	switch p.peek() {
	case '{':
		return p.container(Object, '}', depth+1)
	case '[':
		return p.container(List, ']', depth+1)
	case '"':
		text, err := p.quoted()
		return Value{Type: String, Text: text}, err
	case 't':
		return Value{Type: Bool, Text: "true"}, p.literal("true")
	case 'f':
		return Value{Type: Bool, Text: "false"}, p.literal("false")
	case 'n':
		return Value{}, p.literal("null")
	default:
		return p.number()
	}
}

func (p *parser) container(typ Type, closer byte, depth int) (Value, error) {
	if depth > MaxDepth {
		return Value{}, ErrTooDeep
	}
	p.at++
	first := len(p.open)
	for p.skipSpace(); !p.take(closer); p.skipSpace() {
		if len(p.open) > first && !p.take(',') {
			return Value{}, ErrSyntax
		}
		item, err := p.item(typ, depth)
		if err != nil {
			return Value{}, err
		}
		p.open = append(p.open, item)
	}
	items := append([]Value(nil), p.open[first:]...)
	clear(p.open[first:])
	p.open = p.open[:first]
	if typ == Object && repeatsKey(items) {
		return Value{}, ErrDuplicateKey
	}
	return Value{Type: typ, Items: items}, nil
}

func (p *parser) item(of Type, depth int) (Value, error) {
	if of == List {
		return p.value(depth)
	}
	p.skipSpace()
	key, err := p.quoted()
	if p.skipSpace(); err != nil || !p.take(':') {
		return Value{}, ErrSyntax
	}
	member, err := p.value(depth)
	member.Key = key
	return member, err
}

func repeatsKey(members []Value) bool {
	const quickerThanSorting = 32
	if len(members) <= quickerThanSorting {
		for i := range members {
			for j := range i {
				if members[i].Key == members[j].Key {
					return true
				}
			}
		}
		return false
	}
	keys := make([]string, len(members))
	for i := range members {
		keys[i] = members[i].Key
	}
	slices.Sort(keys)
	return len(slices.Compact(keys)) < len(members)
}

func (p *parser) quoted() (string, error) {
	start := p.at
	if !p.take('"') {
		return "", ErrSyntax
	}
	escaped := false
	for i := p.at; i < len(p.text) && p.text[i] >= ' '; i++ {
		switch p.text[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			p.at = i + 1
			return unquote(p.text[start:p.at], escaped)
		}
	}
	return "", ErrSyntax
}

func unquote(literal string, escaped bool) (string, error) {
	if !utf8.ValidString(literal) {
		return "", ErrSyntax
	}
	if !escaped {
		return literal[1 : len(literal)-1], nil
	}
	var text string
	if json.Unmarshal([]byte(literal), &text) != nil {
		return "", ErrSyntax
	}
	return text, nil
}

func (p *parser) number() (Value, error) {
	start := p.at
	p.take('-')
	valid := p.take('0') || p.digits()
	if valid && p.take('.') {
		valid = p.digits()
	}
	if valid && (p.take('e') || p.take('E')) {
		_ = p.take('+') || p.take('-')
		valid = p.digits()
	}
	if !valid {
		return Value{}, ErrSyntax
	}
	return Value{Type: Number, Text: p.text[start:p.at]}, nil
}

func (p *parser) digits() bool {
	start := p.at
	for '0' <= p.peek() && p.peek() <= '9' {
		p.at++
	}
	return p.at > start
}

func (p *parser) literal(word string) error {
	if !strings.HasPrefix(p.text[p.at:], word) {
		return ErrSyntax
	}
	p.at += len(word)
	return nil
}

func (p *parser) skipSpace() {
	for c := p.peek(); c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = p.peek() {
		p.at++
	}
}

// peek returns the next byte, or at the end zero, which JSON allows nowhere.
func (p *parser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *parser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}
