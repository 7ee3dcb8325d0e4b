package consistency

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"example.com/scrim/host/fold"
)

// monthNumbers has the months in English, French, German, Spanish, Italian, Portuguese and Dutch.
//
//nolint:misspell // not all of these are English
var monthNumbers = sync.OnceValue(func() map[string]string {
	return synonyms(`1 jan january janvier januar enero gennaio janeiro januari
		2 feb february fevrier februar febrero febbraio fevereiro februari
		3 mar march mars marz marzo marco maart
		4 apr april avril abril aprile
		5 may mai mayo maggio maio mei
		6 jun june juin juni junio giugno junho
		7 jul july juillet juli julio luglio julho
		8 aug august aout agosto augustus
		9 sep sept september septembre septiembre settembre setembro
		10 oct october octobre oktober octubre ottobre outubro
		11 nov november novembre noviembre novembro
		12 dec december decembre dezember diciembre dicembre dezembro`)
})

var dateFillers = strings.Fields(`st nd rd th er t of the de del
	mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday`)

var clockLayouts = []string{
	"15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "15:04Z07:00", "15:04:05", "15:04", "3:04:05PM", "3:04PM",
}

type date struct {
	year, month, day int  // a year below 100 was written without its century
	eitherOrder      bool // day and month stand as written, and may be meant the other way round
	timed            bool
	clock            time.Duration // since midnight UTC
}

func (n Namespace) parseDate(value string) (date, bool) {
	var d date
	text := fold.Key(value)
	if colon := strings.IndexByte(text, ':'); colon >= 0 {
		hour := len(strings.TrimRight(text[:colon], decimalDigits))
		if d.clock, d.timed = parseClock(text[hour:]); !d.timed {
			return d, false
		}
		text = text[:hour]
	}
	numbers, month, ok := dateFields(text)
	if ok && len(numbers) == 1 && len(numbers[0]) == 8 && month == "" {
		numbers = splitCompactDate(numbers[0])
	}
	switch {
	case ok && month != "" && len(numbers) == 2 && len(numbers[0]) == 4:
		d.set(numbers[0], month, numbers[1])
	case ok && month != "" && len(numbers) == 2:
		d.set(numbers[1], month, numbers[0])
	case !ok || month != "" || len(numbers) != 3:
		return d, false
	case len(numbers[0]) == 4:
		d.set(numbers[0], numbers[1], numbers[2])
	default:
		d.set(numbers[2], numbers[1], numbers[0])
		d.settleOrder(n.Region, strings.Contains(text, "."))
	}
	// A month up to 31 is kept, so that 1980-25-03 is seen to be 1980-03-25 transposed.
	return d, min(d.day, d.month) >= 1 && min(d.day, d.month) <= 12 && max(d.day, d.month) <= 31 && d.year <= 9999
}

func parseClock(text string) (time.Duration, bool) {
	text = strings.ToUpper(strings.ReplaceAll(text, " ", ""))
	text = strings.TrimSuffix(strings.TrimSuffix(text, "UTC"), "GMT")
	for _, layout := range clockLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)), true
		}
	}
	return 0, false
}

// dateFields returns the numbers in text and the number of the month that it names. Any other word, such as "before",
// changes the meaning, so ok is false.
func dateFields(text string) (numbers []string, month string, ok bool) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch number, named := monthNumbers()[word]; {
		case named && month == "":
			month = number
		case !slices.Contains(dateFillers, word):
			return nil, "", false
		}
	}
	return strings.FieldsFunc(text, func(r rune) bool { return !isDigit(r) }), month, true
}

func splitCompactDate(digits string) []string {
	if century := digits[4:6]; century == "19" || century == "20" {
		return []string{digits[:2], digits[2:4], digits[4:]}
	}
	return []string{digits[:4], digits[4:6], digits[6:]}
}

// set takes runs of digits. One too long for an int saturates, and so fails the check on range.
func (d *date) set(year, month, day string) {
	d.year, _ = strconv.Atoi(year)
	d.month, _ = strconv.Atoi(month)
	d.day, _ = strconv.Atoi(day)
}

// settleOrder decides which of the two numbers before the year is the day. Dates with dots put it first everywhere.
func (d *date) settleOrder(region string, dotted bool) {
	switch {
	case d.month > 12:
		d.day, d.month = d.month, d.day
	case d.day > 12 || d.day == d.month || dotted:
	case strings.EqualFold(region, "US"):
		d.day, d.month = d.month, d.day
	case region == "":
		d.eitherOrder = true
	}
}

func (d date) instant() time.Time {
	return time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC).Add(d.clock)
}

func relateDates(a, b date) relation {
	if a.year < 100 || b.year < 100 {
		a.year, b.year = 2000+a.year%100, 2000+b.year%100
	}
	same := a.year == b.year && a.month == b.month && a.day == b.day
	swapped := a.year == b.year && a.month == b.day && a.day == b.month
	if a.timed && b.timed && a.clock != b.clock {
		same, swapped = a.instant().Equal(b.instant()), false
	}
	switch {
	case (same || swapped) && a.eitherOrder != b.eitherOrder:
		return ambiguous
	case same:
		return formatting
	case swapped:
		return transposed
	default:
		return different
	}
}
