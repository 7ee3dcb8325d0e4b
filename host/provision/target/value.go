package target

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"example.com/scrim/host/provision/dataset"
)

var (
	errRounded   = errors.New("would round a value; give it a type with more precision")
	errRespelt   = errors.New("would turn a text into a number that is spelt otherwise, as 007 into 7; give it a text type")
	errCut       = errors.New("is too short for a value; widen it")
	errTimeLost  = errors.New("would drop a value's time of day; give it a timestamp type")
	errZoneLost  = errors.New("would drop a value's offset from UTC; give it a type with a time zone")
	errKeyIsNull = errors.New("is the primary key, and a row has no value for it")
)

// decimal is a number's magnitude: digits, with no zero at either end, times ten to the exponent.
type decimal struct {
	digits   string
	exponent int
}

// decimalOf reads anything that a database would take for a number.
func decimalOf(text string) (d decimal, ok bool) {
	text = strings.TrimSpace(text)
	if text != "" && (text[0] == '-' || text[0] == '+') {
		text = text[1:]
	}
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		exponent, err := strconv.ParseInt(text[at+1:], 10, 31)
		if errors.Is(err, strconv.ErrSyntax) {
			return decimal{}, false
		}
		text, d.exponent = text[:at], int(exponent)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits := whole + fraction
	if digits == "" || strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }) {
		return decimal{}, false
	}
	short := strings.TrimRight(digits, "0")
	if short == "" {
		return decimal{}, true
	}
	return decimal{strings.TrimLeft(short, "0"), d.exponent - len(fraction) + len(digits) - len(short)}, true
}

// isShort reports whether a number has so few digits that a 64-bit float is sure to keep them.
func isShort(text string) bool {
	return len(text) <= 15 && !strings.ContainsFunc(text, func(r rune) bool { return r == 'e' || r == 'E' })
}

// survivesFloat reports whether a number reads back the same from a float of so many bits. What is no number does.
func survivesFloat(text string, bits int) bool {
	if bits == 64 && isShort(text) {
		return true
	}
	before, ok := decimalOf(text)
	if !ok {
		return true
	}
	float, err := strconv.ParseFloat(strings.TrimSpace(text), bits)
	after, _ := decimalOf(strconv.FormatFloat(float, 'e', -1, bits))
	return err == nil && before == after
}

var plainNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?$`)

// keepsSpelling refuses a text, such as a postcode, of which a numeric column would lose a part.
func keepsSpelling(cell dataset.Cell) error {
	if cell.Type != dataset.Text {
		return nil
	}
	if _, numeric := decimalOf(cell.Text); numeric && !plainNumber.MatchString(cell.Text) {
		return errRespelt
	}
	return nil
}

// moment is what follows the date in a date or timestamp.
type moment struct {
	// clock is the time of day, and fraction the digits of its part of a second, less final zeros.
	clock, fraction string
	zone            string
}

func momentOf(text string) (m moment) {
	const dateAndSeparator = len("2006-01-02T")
	if len(text) <= dateAndSeparator {
		return m
	}
	m.clock = text[dateAndSeparator:]
	if at := strings.IndexAny(m.clock, "Zz+- "); at >= 0 {
		m.clock, m.zone = m.clock[:at], m.clock[at:]
	}
	m.clock, m.fraction, _ = strings.Cut(m.clock, ".")
	m.fraction = strings.TrimRight(m.fraction, "0")
	return m
}

func (m moment) isMidnight() bool { return strings.Trim(m.clock, "0:") == "" && m.fraction == "" }
func (m moment) isUTC() bool      { return strings.Trim(m.zone, "Zz+-0: UTC") == "" }
