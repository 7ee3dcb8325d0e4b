package mask

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/scrim/host/blur"
	"example.com/scrim/host/field"
)

// spelt is a day and the way in which a source wrote it.
type spelt struct {
	day           time.Time
	layout, clock string
	upper         bool
}

var (
	clockPattern = regexp.MustCompile(`^(?:,? |T)\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?))?$`)

	dayFirst   = []string{"02/01/2006", "2/1/2006", "02-01-2006", "2-1-2006", "02/01/06", "2/1/06"}
	monthFirst = []string{"01/02/2006", "1/2/2006", "01-02-2006", "1-2-2006", "01/02/06", "1/2/06"}
	plainOrder = []string{
		"2006/01/02", "2006/1/2", "2006.01.02", "2006-1-2", "20060102", "02.01.2006", "2.1.2006", "02.01.06",
		"2 January 2006", "02 January 2006", "2 Jan 2006", "02 Jan 2006", "02-Jan-2006", "2-Jan-2006", "02-Jan-06", "2-Jan-06",
		"January 2, 2006", "January 02, 2006", "Jan 2, 2006", "Jan 02, 2006", "January 2 2006", "Jan 2 2006",
		"Mon, 02 Jan 2006", "Mon, 2 Jan 2006", "Monday, January 2, 2006", "Monday, 2 January 2006", "2006-01",
	}
)

// layoutsFor lists the spellings of a day, with the region's reading of 03/04/1980 first.
func layoutsFor(region string) []string {
	if strings.EqualFold(region, "US") {
		return slices.Concat([]string{time.DateOnly}, monthFirst, dayFirst, plainOrder)
	}
	return slices.Concat([]string{time.DateOnly}, dayFirst, monthFirst, plainOrder)
}

// readSpelt accepts nothing but a day and a time of day, since the time is kept.
func readSpelt(text string, layouts []string) (spelt, bool) {
	var s spelt
	if colon := strings.IndexByte(text, ':'); colon >= 0 {
		end := len(strings.TrimSuffix(text[:max(strings.LastIndexAny(text[:colon], " T"), 0)], ","))
		if text, s.clock = text[:end], text[end:]; !clockPattern.MatchString(s.clock) {
			return s, false
		}
	}
	for _, layout := range layouts {
		if day, err := time.Parse(layout, text); err == nil && strings.EqualFold(day.Format(layout), text) {
			s.day, s.layout, s.upper = day, layout, text == strings.ToUpper(text)
			return s, true
		}
	}
	return s, false
}

func (s spelt) on(day time.Time) string {
	if s.upper {
		return strings.ToUpper(day.Format(s.layout)) + s.clock
	}
	return day.Format(s.layout) + s.clock
}

// Order is what a field's dates have shown of whether the day or the month comes first.
type Order uint8

const (
	assumed      Order = 1 << iota // the region decided, as for 03/04/1980
	contradicted                   // only the other order could be read
)

// IsDoubtful reports whether some dates were read in an order that others cannot have.
func (o Order) IsDoubtful() bool { return o == assumed|contradicted }

// OrderOf returns what the field's dates have shown so far. Join several maskers' with |.
func (m *Masker) OrderOf(f *field.Field) Order {
	if c := m.columns[f]; c != nil {
		return c.order
	}
	return 0
}

// read is readSpelt, noting what the date shows of its column's order.
func (m *Masker) read(text string, order *Order) (spelt, bool) {
	s, ok := readSpelt(strings.TrimSpace(text), m.layouts)
	if !ok {
		return s, false
	}
	switch at := slices.Index(m.layouts, s.layout); {
	case at == 0 || at > len(dayFirst)+len(monthFirst):
	case at > len(dayFirst):
		*order |= contradicted
	case s.day.Day() <= 12 && s.day.Day() != int(s.day.Month()):
		*order |= assumed
	}
	return s, true
}

// shift moves a date by the subject's offset, or reports that it cannot read it.
func (m *Masker) shift(text string, order *Order) (string, bool) {
	s, ok := m.read(text, order)
	if !ok {
		date, ok := blur.ReadDate(text, m.Region)
		if !ok {
			return "", false
		}
		return date.Shift(m.days)
	}
	switch year := s.day.Year(); {
	case year <= 1 || year == 9999: // "always" and "never" are about nobody
		return s.on(s.day), true
	case s.layout == "2006-01": // too few days would leave the month as it is
		return s.on(s.day.AddDate(0, m.days/31+m.days/max(m.days, -m.days), 0)), true
	case year <= 1900 || year >= 2099 || year == 1970 && s.day.YearDay() == 1:
		// A reader may know such a date for a placeholder, and must not learn the subject's offset from it.
		return s.on(s.day.AddDate(0, 0, m.offset("placeholder"))), true
	}
	return s.on(s.day.Add(time.Duration(m.days) * 24 * time.Hour)), true
}

// offset is up to a year of days either way, and never none.
func (m *Masker) offset(purpose string) int {
	const most = 365
	days := int(m.with(m.subject, purpose).low%(2*most)) - most
	if days >= 0 {
		days++
	}
	return days
}

// coarsen keeps no more of a date than round does, and no time of day.
func (m *Masker) coarsen(text string, order *Order, round func(year int, month time.Month) (int, time.Month)) (string, bool) {
	s, ok := m.read(text, order)
	if !ok {
		return "", false
	}
	if s.clock != "" {
		midnight := "00:00:00"
		if strings.ContainsAny(s.clock, "Z+-") { // RFC 3339 needs a zone, and the real one says where somebody was
			midnight += "Z"
		}
		s.clock = s.clock[:strings.IndexAny(s.clock, " T")+1] + midnight
	}
	year, month := round(s.day.Year(), s.day.Month())
	return s.on(time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)), true
}
