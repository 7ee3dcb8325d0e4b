package format

import (
	"encoding/json"
	"errors"
	"io"
	"math"

	"example.com/scrim/sdk/abi"
)

// pageSize is how much of a file one page covers. It keeps the page of the
// shortest possible rows, or of keys that are all escapes, within a reply.
const pageSize = 512 << 10

const maxKey = 4 << 10

// progress is all that one page hands to the next.
type progress struct {
	Position position
	// Header is a table's separator and header. A JSON file has Nesting instead.
	Header  []byte
	Nesting *nesting
}

// Index returns the page of a file's index that follows cursor.
func (s Settings) Index(name string, content io.ReaderAt, cursor []byte) (*abi.IndexPage, error) {
	if s.Key == "" {
		return nil, errNoKey
	}
	return s.index(name, content, cursor, pageSize)
}

func (s Settings) index(name string, content io.ReaderAt, cursor []byte, size int) (*abi.IndexPage, error) {
	var at progress
	if len(cursor) > 0 {
		if err := json.Unmarshal(cursor, &at); err != nil {
			return nil, err
		}
	}
	page := new(abi.IndexPage)
	ended, err := s.walk(name, content, &at, size, func(_ reader, in *input, found record) (bool, error) {
		if len(found.key) > maxKey {
			return false, in.failure(cause(abi.BadKey), -len(found.text))
		}
		page.Keys = append(page.Keys, string(found.key))
		page.Offsets = append(page.Offsets, found.offset)
		page.Lengths = append(page.Lengths, len(found.text))
		return true, nil
	})
	switch {
	case err != nil:
		return nil, err
	case ended:
		page.Note = at.Header
	default:
		page.Cursor, err = json.Marshal(at)
	}
	return page, err
}

// walk visits the records in the next size bytes of a file, but for those that
// lack the key, for as long as visit wants more, and moves at past them.
func (s Settings) walk(name string, content io.ReaderAt, at *progress, size int, visit func(reader, *input, record) (more bool, _ error)) (ended bool, _ error) {
	from := at.Position.Offset
	in := &input{source: io.NewSectionReader(content, from, math.MaxInt64), chunk: min(size, chunkSize), start: at.Position}
	file, err := s.open(name, in, at)
	if err != nil {
		return false, err
	}
	for more := true; more && in.offset() < from+int64(size); {
		found, err := file.next()
		if errors.Is(err, io.EOF) {
			return true, nil
		}
		if err == nil && (len(found.key) > 0 || s.Key == "" && found.text != nil) {
			more, err = visit(file, in, found)
		}
		if err != nil {
			return false, err
		}
	}
	at.Position = in.position()
	return false, nil
}

// errStale is the last guard against a change that left a file's size and times as they were.
var errStale = errors.New("the index does not match the file")

// AppendRecords appends, each with a comma after it, the JSON objects for
// records that Index found under id in a file with that note.
func (s Settings) AppendRecords(to, note []byte, records [][]byte, id string) ([]byte, error) {
	if len(note) == 0 {
		return s.appendObjects(to, records, id)
	}
	l, err := newLayout(note, s.Key)
	if err != nil {
		return nil, err
	}
	var r row
	for _, text := range records {
		length, err := r.parse(text, l.separator, true)
		if err != nil || length < len(text) || !l.fits(r.cells) || string(l.keyOf(r.cells)) != id {
			return nil, errStale
		}
		to = append(l.appendObject(to, r.cells), ',')
	}
	return to, nil
}

func (s Settings) appendObjects(to []byte, records [][]byte, id string) ([]byte, error) {
	var object outline
	for _, text := range records {
		if length, err := object.parse(text, true); err != nil || length < len(text) || text[0] != '{' {
			return nil, errStale
		}
		if key, _, err := object.key([]byte(s.Key)); err != nil || string(key) != id {
			return nil, errStale
		}
		to = append(append(to, text...), ',')
	}
	return to, nil
}
