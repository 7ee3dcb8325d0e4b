package detect

import (
	"strings"

	"example.com/scrim/host/lexicon"
)

// lineSeparators stand between the parts of an address, in a quoted message too.
const lineSeparators = " ,\r\n\t>"

// postcodeShapes holds the British, Canadian and Irish postcodes, each of which marks a few houses.
var postcodeShapes = [...]string{"A9 9AA", "A99 9AA", "AA9_9AA", "AA99_9AA", "A9A 9AA", "AA9A_9AA", "A9A 9A9", "A99 AA99", "A99 A9A9"}

const states = "AL AK AZ AR CA CO CT DE DC FL GA HI IL IA KS KY LA MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH PA RI SC SD " +
	"TN TX UT VT VA WA WV WI WY AA AE AP"

// postcodeAround returns the postcode at token i, with the state and town before an American one.
func (s *scanner) postcodeAround(i int) (first, end int) {
	t := s.tokens[i]
	if t.shape == alphanum && t.width() <= 7 && !s.isInsideCode(i) && !s.numberCue(i).Has(lexicon.ReferenceCue) {
		for _, shape := range &postcodeShapes {
			if end = s.fits(i, shape); end > 0 && !strings.HasSuffix(s.word(end-1), "GB") && !strings.HasSuffix(s.word(end-1), "TB") {
				return i, end
			}
		}
	}
	if state := s.at(i - 1); t.shape == digits && t.width() == 5 && s.gap(i) == " " && state.shape == upper && state.width() == 2 &&
		strings.Contains(states, s.word(i-1)) && s.at(i-2).isCapitalised() && s.gapIs(i-1, " ,") {
		return i - 2, i + 1
	}
	if t.width() >= 3 && s.gapIs(i, " :") {
		label := i - 1
		for label > i-3 && s.is(label, "is", "code") {
			label--
		}
		if s.is(label, "zip", "zipcode", "postcode", "postal", "eircode", "plz") {
			return i, i + 1
		}
	}
	return 0, 0
}

// isUnitBefore reports whether "Flat 4" or the like leads to token i.
func (s *scanner) isUnitBefore(i int) bool {
	return s.gapIs(i, lineSeparators) && s.at(i-1).hasDigits() && s.at(i-2).has(lexicon.Unit) && s.gapIs(i-1, " .#")
}

// addressStart extends an address at first back over the rest of its house number, and its flat.
func (s *scanner) addressStart(first int) int {
	if !s.isUnitBefore(first) && s.gapIs(first, " -/") && s.isHouseNumber(first-1) && !s.before(first-1).Has(lexicon.ReferenceCue|lexicon.Month) {
		first--
	}
	if s.isUnitBefore(first) {
		first -= 2
	}
	return first
}

// addressEnd extends an address over the flat, town, region, postcode and country that start at token end.
func (s *scanner) addressEnd(end int) int {
	for j, limit := end, end+maxAddressTokens; j < limit && s.continuesAddress(j); j++ {
		t := s.tokens[j]
		switch {
		case t.has(lexicon.Unit) || s.is(j, "box"):
			if s.at(j+1).hasDigits() || s.at(j+1).width() == 1 && s.at(j+1).shape == upper {
				j++
			} else if !s.at(j - 1).hasDigits() {
				return end
			}
		case t.hasDigits():
			if t.width() > 7 || t.next != '-' && s.runsOn(j+1) || s.isDate(j) || s.at(j+1).has(lexicon.Month) {
				return end
			}
		case t.has(lexicon.Particle) && t.shape == lower:
			continue
		case !s.isPlaceName(j):
			return end
		}
		end = j + 1
	}
	return end
}

// continuesAddress reports whether what stands before token i can be inside an address.
func (s *scanner) continuesAddress(i int) bool {
	gap, t := s.gap(i), s.at(i)
	switch {
	case t.shape == none:
		return false
	case gap == "-" || gap == "/" || gap == " #" || gap == " (" && s.at(i+1).shape != lower && t.shape == title || isApostrophe(gap):
		return true
	case strings.HasPrefix(gap, ".") && (s.isAbbreviation(i-1) || s.at(i-1).shape == digits):
		// The stop may end a sentence too.
		return s.gapIs(i, "."+lineSeparators) && (gap != ". " || t.has(lexicon.Unit) || t.hasDigits() || s.isAbbreviation(i-1) && !t.has(lexicon.Word|lexicon.Given))
	case strings.Count(gap, "\n") > 1 && t.has(lexicon.Word) && !t.has(lexicon.Unit):
		return false
	}
	return s.gapIs(i, lineSeparators+")")
}

// isPlaceName reports whether token i, in an address, names a place and does not start something else.
func (s *scanner) isPlaceName(i int) bool {
	const notPlace = lexicon.PersonCue | lexicon.PhoneCue | lexicon.Title | lexicon.Month | lexicon.ReferenceCue
	t := s.tokens[i]
	switch {
	case t.shape == upper && t.width() <= 3:
		return !s.is(i, "i", "a") || s.gap(i+1) != " "
	case t.has(notPlace) || t.has(lexicon.Grammar) && !t.has(lexicon.Particle) || t.next == ':' || strings.HasSuffix(s.word(i), "day"):
		return false
	case t.shape == lower:
		return t.has(lexicon.Thing|lexicon.Proper) && !t.has(lexicon.Word)
	case t.has(lexicon.Word) && s.gap(i) != " " && s.gap(i+1) == " " && s.at(i+1).shape == lower:
		return t.has(lexicon.Thing | lexicon.Surname)
	}
	return t.isCapitalised()
}
