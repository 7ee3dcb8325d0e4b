package main

import (
	"strconv"
	"strings"
	"time"
)

type customer struct {
	ID         int     `json:"id"`
	FirstName  string  `json:"first_name,omitempty"`
	LastName   string  `json:"last_name"`
	Email      string  `json:"email,omitempty"`
	Phone      string  `json:"phone,omitempty"`
	Street     *string `json:"street,omitempty"`
	City       string  `json:"city,omitempty"`
	BornOn     string  `json:"born_on,omitempty"`
	Newsletter *bool   `json:"newsletter,omitempty"`
	JoinedAt   string  `json:"joined_at"`
}

var (
	firstNames = strings.Fields("Amara Ben Carmen Dev Elena Farid Grace Hugo Ines Jonas Keiko Liam Maya Nils Olu Priya Quinn Rosa Sam Tomas Uma Victor Wen Yusuf")
	lastNames  = strings.Fields("Ashgrove Birchall Coldwater Dunmere Eastleigh Fernside Greyling Hollowell Ivybridge Juniper Kestrel Larkfield Marlowe Northcote Oakhurst Pennywell Redfern Stonebrook Thistledown Underhill")
	streets    = []string{"Sample Street", "Fixture Lane", "Placeholder Road", "Specimen Avenue", "Mock Close", "Stub Terrace"}
	cities     = []string{"Exampleton", "Testbury", "Mockingham", "Sampleford", "Fixture Bay", "Stubbridge"}
	domains    = []string{"example.com", "example.org", "example.net"}
)

func (s shopper) customer() customer {
	person, isCopy := s, s.scenario == duplicates && s.nth%2 == 1
	if isCopy {
		person.number--
	}
	d := person.dice(1)
	c := customer{
		ID: s.number, FirstName: d.pick(firstNames), LastName: d.pick(lastNames),
		Phone:      "+447700900" + strconv.Itoa(1000 + d.roll(1000))[1:], // Ofcom keeps these for drama
		Street:     new(strconv.Itoa(1+d.roll(200)) + " " + d.pick(streets)),
		City:       d.pick(cities),
		BornOn:     timestamp(opening - 19*year - int64(d.roll(60*365))*day)[:len(time.DateOnly)],
		Newsletter: new(d.roll(3) == 0),
		JoinedAt:   timestamp(s.joined),
	}
	c.Email = strings.ToLower(c.FirstName+"."+c.LastName) + strconv.Itoa(person.number) + "@" + d.pick(domains)
	switch {
	case isCopy:
		c.enterAgain(s.nth / 2)
	case s.scenario == boundary:
		c.stretch(s.nth)
	}
	for _, text := range []*string{&c.FirstName, &c.Email, &c.Phone, &c.City, &c.BornOn} {
		optional(s, &d, text)
	}
	optional(s, &d, &c.Street)
	optional(s, &d, &c.Newsletter)
	return c
}

// enterAgain makes the slips of a second sign-up. The email always differs as text, so a unique index takes it.
func (c *customer) enterAgain(pair int) {
	switch pair % 4 {
	case 0:
		c.Email, c.LastName = strings.ToUpper(c.Email), strings.ToUpper(c.LastName)
		return
	case 1:
		c.FirstName = c.FirstName[:1] + "."
	case 2:
		c.LastName = c.LastName[:2] + c.LastName[3:]
	default:
		c.FirstName, c.Phone = c.FirstName+" ", "07700 "+c.Phone[len("+447700"):]
	}
	c.Email = strings.Replace(c.Email, "@", "+shop@", 1)
}
