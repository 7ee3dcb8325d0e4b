package leak

import "bytes"

// usage says what else a known word can be.
type usage uint8

const (
	distinct usage = iota // nothing: Patrick
	content               // a noun, verb or adjective, taken for the value unless its neighbours say otherwise: Mark
	modal                 // taken for a verb unless its case or neighbours say otherwise: Will
	grammar               // far more often a word than a name: So, ON
)

func usageOf(word []byte) usage {
	switch {
	case modals.has(word):
		return modal
	case grammarWords.has(word):
		return grammar
	case contentWords.has(word):
		return content
	}
	return distinct
}

// isUsedAsWord reports whether the ordinary word in [first, end) has its ordinary meaning.
func (t *tokens) isUsedAsWord(p *pattern, first, end int) bool {
	before, after := t.neighbours(first, end)
	if titles.has(before) || t.list[first].gap == dot|space && titles.has(t.word(first-1)) {
		return false
	}
	if t.isMonthInDate(first, end) {
		return true
	}
	plain := t.list[first].shape == lower || t.isShouted(first, end)
	opening := first == 0 || t.list[first].gap.has(^space)
	possessive := t.list[end].gap == apostrophe && string(t.word(end)) == "s"
	switch {
	case p.usage == grammar:
		acts := p.class.isName() && !subjects.has(t.word(first)) && (possessive || personVerbs.has(after) || isPastTense(after))
		return plain || opening && t.list[first].shape == title && len(after) > 0 && !acts
	case !plain:
		return opening && (determiners.has(after) || p.usage == modal && (subjects.has(after) || afterModal.has(after)))
	case p.usage == modal:
		return !possessive && isVerb(before, after, t.list[end].gap)
	}
	return !personCues.has(before) && string(after) != "family" &&
		(determiners.has(before) || wordCues.has(before) || determiners.has(after))
}

// isVerb reports whether a modal in lower case is a verb, given its neighbours and the gap after it.
func isVerb(before, after []byte, next gap) bool {
	switch {
	case personVerbs.has(after), isPastTense(after):
		return false
	case subjects.has(before), subjects.has(after), afterModal.has(after), determiners.has(before):
		return true
	case personCues.has(before), prepositions.has(before):
		return false
	}
	return len(after) > 0 || len(before) > 0 && next.has(comma|newline)
}

// neighbours returns the words on either side of [first, end) that only a space divides from it.
func (t *tokens) neighbours(first, end int) (before, after []byte) {
	if t.list[first].gap == space {
		before = t.word(first - 1)
	}
	if t.list[end].gap == space {
		after = t.word(end)
	}
	return before, after
}

// isShouted reports whether a word is in capitals among capitals, where its case says nothing.
func (t *tokens) isShouted(first, end int) bool {
	return t.list[first].shape == upper && (t.list[end].shape == upper && len(t.word(end)) > 1 ||
		first > 0 && t.list[first-1].shape == upper)
}

// isMonthInDate reports whether token i is a month, as in "5 May" or "last June".
// Replacing it would give the name away to anyone who can guess the date.
func (t *tokens) isMonthInDate(i, end int) bool {
	before, after := t.neighbours(i, end)
	if months[string(t.word(i))] == 0 || personVerbs.has(after) || isPastTense(after) {
		return false
	}
	return timeCues.has(before) || len(before) > 0 && len(before) <= 2 && t.isNumber(i-1) ||
		t.list[end].gap == space && t.isNumber(end) && len(t.word(end)) <= 4
}

func isPastTense(word []byte) bool {
	return len(word) > 4 && bytes.HasSuffix(word, []byte("ed")) && !bytes.HasSuffix(word, []byte("eed"))
}
