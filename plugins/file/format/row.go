package format

import (
	"bytes"

	"example.com/scrim/sdk/abi"
)

// row is one row of a table. It is not read by encoding/csv, which rewrites
// CRLF within a cell, knows no lone CR, and accepts an inch mark only by
// accepting any stray quote.
type row struct {
	// cells have lost their outer quotes, or else their outer spaces.
	cells [][]byte
	// multiline says that a cell holds a line break.
	multiline bool
}

// parse reads the row with which text starts, and returns its length with its
// line break. The LF of a CRLF is left to be a blank row.
func (r *row) parse(text []byte, separator byte, final bool) (int, error) {
	r.cells, r.multiline = r.cells[:0], false
	for at := 0; ; at++ {
		var cell []byte
		if at = afterSpaces(text, at); at < len(text) && text[at] == '"' {
			end, err := closingQuote(text, at+1)
			if err != nil {
				return 0, err
			}
			cell, at = r.unquote(text[at+1:end]), afterSpaces(text, end+1)
		} else {
			start := at
			for at < len(text) && text[at] != separator && text[at] != '\n' && text[at] != '\r' {
				at++
			}
			end := at
			for end > start && text[end-1] == ' ' {
				end--
			}
			cell = text[start:end]
		}
		r.cells = append(r.cells, cell)
		switch {
		case at == len(text) && final:
			return at, nil
		case at == len(text):
			return 0, errShort
		case text[at] == '\n' || text[at] == '\r':
			return at + 1, nil
		case text[at] != separator:
			return 0, cause(abi.BadSyntax)
		}
	}
}

func afterSpaces(text []byte, at int) int {
	for at < len(text) && text[at] == ' ' {
		at++
	}
	return at
}

func closingQuote(text []byte, at int) (int, error) {
	for ; at < len(text); at++ {
		if text[at] != '"' {
			continue
		}
		if at++; at == len(text) || text[at] != '"' {
			return at - 1, nil
		}
	}
	return 0, errShort
}

func (r *row) unquote(cell []byte) []byte {
	doubled := false
	for _, c := range cell {
		switch c {
		case '"':
			doubled = true
		case '\r', '\n':
			r.multiline = true
		}
	}
	if doubled {
		return bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return cell
}

func blank(cells [][]byte) bool {
	for _, cell := range cells {
		if len(bytes.TrimSpace(cell)) > 0 {
			return false
		}
	}
	return true
}
