package consistency

import (
	"strings"
	"time"
)

// ReadDate reads a date in any spelling that Compare knows. It refuses one that
// lacks its century, does not exist, or could be read in two ways.
func ReadDate(value, region string) (day time.Time, clock time.Duration, ok bool) {
	if len(value) > maxParsed {
		return time.Time{}, 0, false
	}
	d, ok := Namespace{Region: region}.parseDate(value)
	day = time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	return day, d.clock, ok && d.year >= 100 && !d.eitherOrder && int(day.Month()) == d.month
}

// ReadAmount reads a number or a sum of money in any spelling that Compare knows.
func ReadAmount(value string) (float64, bool) {
	if len(value) > maxParsed {
		return 0, false
	}
	read, ok := parseAmount(value)
	if !ok {
		return 0, false
	}
	number, _ := read.value.Float64()
	return number, true
}

// TradingName returns an organisation's name without its legal form or any accident of spelling.
func TradingName(value string) string {
	read, _ := parseOrganisation(value)
	return strings.Join(read.words, " ")
}
