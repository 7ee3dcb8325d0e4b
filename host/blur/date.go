package blur

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/scrim/host/consistency"
)

// Date is a point in time as a source wrote it.
type Date struct {
	day time.Time
	// suffix is the time of day that follows an ISO date.
	suffix string
	// perSecond is 1 or 1000 for a Unix time, which is then unix, and otherwise 0.
	perSecond, unix int64
}

// ReadDate reads a date, a timestamp, or a Unix time in seconds or
// milliseconds. The region settles whether 03/04/1980 is in March or April.
func ReadDate(value, region string) (Date, bool) {
	value = strings.TrimSpace(value)
	// HL7 and others write a minute so. As Unix times, these would all fall in 1976.
	if minute, err := time.Parse("200601021504", value); err == nil && 1900 <= minute.Year() && minute.Year() < 2100 {
		value = minute.Format("2006-01-02T15:04:05")
	}
	if unix, err := strconv.ParseInt(value, 10, 64); err == nil {
		switch len(value) {
		case 9, 10:
			return Date{day: time.Unix(unix, 0).UTC(), perSecond: 1, unix: unix}, true
		case 12, 13:
			return Date{day: time.UnixMilli(unix).UTC(), perSecond: 1000, unix: unix}, true
		}
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
		if written, err := time.Parse(layout, value); err == nil {
			year, month, day := written.Date()
			return Date{day: time.Date(year, month, day, 0, 0, 0, 0, time.UTC), suffix: value[len(time.DateOnly):]}, true
		}
	}
	day, clock, ok := consistency.ReadDate(value, region)
	if clock != 0 {
		day = day.Add(clock)
		return Date{day: day, suffix: day.Format("T15:04:05")}, ok
	}
	return Date{day: day}, ok
}

// String writes the date in ISO form, or as the Unix time that it was.
func (d Date) String() string {
	if d.perSecond != 0 {
		return strconv.FormatInt(d.unix, 10)
	}
	return d.day.Format(time.DateOnly) + d.suffix
}

// Shift moves the date by whole days. It refuses the dates that systems write
// for "never" or "unknown": a reader would recognise one and learn the shift.
func (d Date) Shift(days int) (string, bool) {
	year := d.day.Year()
	if year <= 1900 || year >= 2099 || year == 1970 && d.day.YearDay() == 1 {
		return "", false
	}
	const secondsInDay = 24 * 60 * 60
	d.day, d.unix = d.day.AddDate(0, 0, days), d.unix+int64(days)*secondsInDay*d.perSecond
	return d.String(), true
}

// Month returns the date as 2021-02.
func (d Date) Month() string { return d.day.Format("2006-01") }

// Year returns the date as 2021.
func (d Date) Year() string { return d.day.Format("2006") }

// Age returns the age band, on the day of now, of somebody born on the date.
func (d Date) Age(now time.Time) (string, bool) {
	age := now.Year() - d.day.Year()
	if now.Before(d.day.AddDate(age, 0, 0)) {
		age--
	}
	switch {
	case age < 0:
		return "", false
	case age < 18:
		return "under 18", true
	case age < 30:
		return "18 to 29", true
	case age >= 90: // few people are older, so a narrower band could single one out
		return "90 or over", true
	}
	return fmt.Sprintf("%d to %d", age/10*10, age/10*10+9), true
}
