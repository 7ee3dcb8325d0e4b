package main

import (
	"encoding/json"
	"strconv"
	"time"

	"example.com/scrim/sdk"
)

const (
	day  = 24 * 60 * 60
	year = 365 * day
	// opening is the first second of 2015. Nothing depends on today's date.
	opening = 1_420_070_400

	// Each customer has this many keys for accounts and for orders, so keys never meet.
	maxAccounts = 2
	maxOrders   = 6
)

// shopper is what all three tables must agree on about one customer.
type shopper struct {
	scenario string
	seed     int64
	number   int
	// nth is the customer's place in the scenario, from 0.
	nth          int
	joined       int64
	accountCount int
}

func newShopper(r *sdk.ScanRequest, number int) shopper {
	s := shopper{scenario: r.Scenario, seed: r.Seed, number: number, nth: number - r.First}
	d := s.dice(0)
	s.joined, s.accountCount = opening+int64(d.roll(8*year)), 1+d.roll(maxAccounts)
	if s.scenario == boundary {
		s.joined = nth(edgeTimes, s.nth)
	}
	return s
}

// dice is SplitMix64, written out so that no release of Go can change the rows.
type dice uint64

// dice returns the same dice for the same seed, customer and purpose.
func (s shopper) dice(purpose uint64) dice {
	d := dice(s.seed)
	d = dice(d.next() + uint64(s.number)<<2 + purpose)
	return dice(d.next())
}

func (d *dice) next() uint64 {
	*d += 0x9e3779b97f4a7c15
	z := uint64(*d)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// roll returns a number from 0 to sides-1.
func (d *dice) roll(sides int) int { return int(d.next() % uint64(sides)) }

func (d *dice) pick(from []string) string { return from[d.roll(len(from))] }

func nth[T any](from []T, n int) T { return from[n%len(from)] }

// optional drops most values in NULL_HEAVY. A cell that is left out is null.
func optional[T any](s shopper, d *dice, value *T) {
	if s.scenario == nullHeavy && d.roll(4) > 0 {
		*value = *new(T)
	}
}

func timestamp(second int64) string { return time.Unix(second, 0).UTC().Format(time.RFC3339) }

// money spells an amount of at least 0 with both decimals.
func money(cents int) json.Number {
	return json.Number(strconv.Itoa(cents/100) + "." + strconv.Itoa(100 + cents%100)[1:])
}
