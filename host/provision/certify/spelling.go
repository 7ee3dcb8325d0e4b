package certify

import (
	"strconv"
	"strings"
	"time"

	"example.com/scrim/host/provision/dataset"
)

// plain returns the one spelling of a cell that a database may have respelt or
// given another type, and whether it is text. Spooled is its column's type
// before loading: text that only looks like a number, such as 007, stays as it is.
func plain(cell dataset.Cell, spooled dataset.Type) (spelling string, isText bool) {
	switch {
	case spooled == dataset.Boolean:
		switch cell.Text {
		case "true", "1":
			return "1", false
		case "false", "0":
			return "0", false
		}
	case spooled == dataset.Date || spooled == dataset.Timestamp:
		if moment, spelt := dataset.ParseTime(cell.Text); spelt != dataset.Text {
			return moment.UTC().Format(time.RFC3339Nano), false
		}
	case isNumeric(spooled) || isNumeric(cell.Type):
		if number, ok := plainNumber(cell.Text); ok {
			return number, !isNumeric(spooled)
		}
	}
	return cell.Text, true
}

func isNumeric(t dataset.Type) bool { return t == dataset.Integer || t == dataset.Number }

func plainNumber(text string) (string, bool) {
	points := 0
	for i := range len(text) {
		switch c := text[i]; {
		case isDigit(c), c == '-' && i == 0:
		case c == '.' && points == 0:
			points++
		case c == 'e' || c == 'E':
			number, err := strconv.ParseFloat(text, 64)
			return strconv.FormatFloat(number, 'f', -1, 64), err == nil
		default:
			return "", false
		}
	}
	if points > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text, text != ""
}
