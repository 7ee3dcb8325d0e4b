package format

import (
	"errors"
	"io"
	"strings"

	"example.com/scrim/sdk/abi"
)

// nesting is a place in a JSON file. Objects are entered, so that they can be
// of any size, and each item of an array is read whole.
type nesting struct {
	// Lines says that the file is one record after another, with nothing around them.
	Lines bool
	// Objects is how many are open. The outermost OnPath of them lead to the records.
	Objects, OnPath int
	// InArray says that an array is open, and InRecords that it is the records'.
	InArray, InRecords bool
	// AfterItem says that a comma or a closing bracket comes next.
	AfterItem bool
	// Found says that the records' array has been met.
	Found bool
	// Unkeyed and Keyed say that records have been met without and with the key's member.
	Unkeyed, Keyed bool
}

// holdsLines reports whether a file is JSON Lines, which is often named .json, as an array is .jsonl.
func holdsLines(opening []byte, namedSo bool) bool {
	text := opening[afterWhitespace(opening, 0):]
	if len(text) == 0 || text[0] != '{' {
		return namedSo && (len(text) == 0 || text[0] != '[')
	}
	next := afterWhitespace(text, max(new(outline).measure(text), 0))
	return namedSo || next > 0 && next < len(text) && text[next] == '{'
}

// document reads the records of JSON or JSON Lines.
type document struct {
	*nesting
	in   *input
	path []string
	key  []byte
	// value is the last that was read, and parse reads a record into it.
	value outline
	parse func(text []byte, final bool) (int, error)
}

func newDocument(s Settings, in *input, at *nesting) *document {
	d := &document{nesting: at, in: in, key: []byte(s.Key)}
	d.parse = d.value.parse
	if s.indexed {
		d.parse = d.value.parseValid
	}
	if s.Records != "" {
		d.path = strings.Split(s.Records, ".")
	}
	return d
}

func (*document) appendJSON(to, text []byte) []byte { return append(to, text...) }

func (d *document) finder(field string) (finder, error) {
	path := []byte(field)
	return func() ([]byte, bool, error) { return d.value.key(path) }, nil
}

func (d *document) next() (record, error) {
	mark, err := d.peek()
	outermost := d.Objects == 0 && !d.InArray
	switch {
	case errors.Is(err, io.EOF):
		return record{}, d.end(outermost)
	case err != nil:
		return record{}, err
	case d.Lines:
		return d.record()
	case outermost && d.AfterItem:
		return record{}, d.fail(abi.BadSyntax)
	case outermost:
		return record{}, d.enter(mark, mark == '{' || d.path == nil)
	case d.InArray && mark == ']', !d.InArray && mark == '}':
		d.leave()
		return record{}, nil
	}
	if d.AfterItem {
		if _, err := d.pass(','); err != nil {
			return record{}, err
		}
	}
	switch d.AfterItem = true; {
	case d.InRecords:
		return d.record()
	case d.InArray:
		_, err = d.in.take(d.value.parse)
		return record{}, err
	}
	return record{}, d.member()
}

func (d *document) fail(why abi.Code) error { return d.in.failure(cause(why), 0) }

// peek passes whitespace, and returns the byte after it.
func (d *document) peek() (byte, error) {
	for {
		text, final := d.in.ahead(maxRecord)
		spaces := afterWhitespace(text, 0)
		if d.in.taken += spaces; spaces < len(text) {
			return text[spaces], nil
		}
		if final {
			return 0, io.EOF
		}
		if err := d.in.extend(); err != nil {
			return 0, err
		}
	}
}

// pass passes a mark that a value must follow, and returns that value's first byte.
func (d *document) pass(mark byte) (byte, error) {
	next, err := d.peek()
	if err == nil && next != mark {
		return 0, d.fail(abi.BadSyntax)
	}
	if err == nil {
		d.in.taken++
		next, err = d.peek()
	}
	if errors.Is(err, io.EOF) {
		return 0, d.fail(abi.BadSyntax)
	}
	return next, err
}

func (d *document) member() error {
	quoted, err := d.in.take(func(text []byte, final bool) (int, error) {
		if text[0] != '"' {
			return 0, cause(abi.BadSyntax)
		}
		return d.value.parse(text, final)
	})
	if err != nil {
		return err
	}
	name := string(unquote(quoted))
	mark, err := d.pass(':')
	if err != nil {
		return err
	}
	depth := d.Objects
	if d.path == nil {
		return d.enter(mark, depth == 1 && mark == '[')
	}
	named := d.OnPath == depth && name == d.path[depth-1]
	return d.enter(mark, named && (mark == '[') == (depth == len(d.path)))
}

// enter opens the object or array that starts with mark, or passes any other value.
func (d *document) enter(mark byte, onPath bool) error {
	switch {
	case mark == '[' && onPath && d.Found:
		return d.fail(abi.AmbiguousFormat)
	case mark == '[':
		d.InArray, d.InRecords, d.Found = true, onPath, d.Found || onPath
	case mark == '{':
		if d.Objects++; onPath {
			d.OnPath++
		}
	default:
		d.AfterItem = true
		_, err := d.in.take(d.value.parse)
		return err
	}
	d.AfterItem = false
	d.in.taken++
	return nil
}

func (d *document) leave() {
	if !d.InArray {
		d.Objects--
		d.OnPath = min(d.OnPath, d.Objects)
	}
	d.InArray, d.InRecords, d.AfterItem = false, false, true
	d.in.taken++
}

func (d *document) record() (record, error) {
	found := record{offset: d.in.offset()}
	var err error
	found.text, err = d.in.take(func(text []byte, final bool) (int, error) {
		length, err := d.parse(text, final)
		switch {
		case err != nil:
			return 0, err
		case text[0] != '{':
			return 0, cause(abi.BadShape)
		case len(d.key) == 0:
			return length, nil
		}
		var present bool
		found.key, present, err = d.value.key(d.key)
		d.Keyed, d.Unkeyed = d.Keyed || present, d.Unkeyed || !present
		return length, err
	})
	return found, err
}

// end returns io.EOF if the file may end here.
func (d *document) end(outermost bool) error {
	switch {
	case !outermost:
		return d.fail(abi.BadSyntax)
	case !d.Lines && !d.Found:
		return &abi.Failure{Code: abi.BadShape}
	case d.Unkeyed && !d.Keyed:
		return &abi.Failure{Code: abi.KeyNotFound}
	}
	return io.EOF
}
