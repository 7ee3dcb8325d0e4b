package detect

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/scrim/host/fold"
	"example.com/scrim/host/lexicon"
)

// shape is what a token is made of.
type shape uint8

const (
	none     shape = iota // claimed already, or beyond either end of the text
	uncased               // of a script without case
	lower                 // iPhone too
	title                 // McKay too
	upper                 // a single capital too
	digits                // ASCII
	alphanum              // letters with digits
)

// token is a run of letters and digits.
type token struct {
	start, end int
	facts      lexicon.Facts
	shape      shape
	next       byte // after it, or 0
}

func (t token) has(some lexicon.Facts) bool { return t.facts.Has(some) }
func (t token) width() int                  { return t.end - t.start }
func (t token) isCapitalised() bool         { return t.shape == title || t.shape == upper }
func (t token) isWord() bool                { return lower <= t.shape && t.shape <= upper }
func (t token) hasDigits() bool             { return t.shape >= digits }

const (
	hasLower = 1 << iota
	hasUpper
	hasDigit
	hasUncased
)

var asciiClasses = func() (classes [256]uint8) {
	for c := range byte(26) {
		classes['a'+c], classes['A'+c], classes['0'+c%10] = hasLower, hasUpper, hasDigit
	}
	return classes
}()

func classOf(r rune) uint8 {
	switch {
	case unicode.IsLower(r):
		return hasLower
	case unicode.IsUpper(r):
		return hasUpper
	case unicode.IsLetter(r) && r != 'ʼ':
		return hasUncased
	}
	return 0
}

func (s *scanner) readTokens() {
	s.tokens = s.tokens[:0]
	foreign := 0
	for i := 0; i < len(s.text); {
		if c := s.text[i]; c < utf8.RuneSelf && asciiClasses[c] == 0 {
			i++
			continue
		}
		t := s.readToken(i)
		if i = t.end; t.shape == none {
			continue
		}
		if t.has(lexicon.Foreign) && t.shape == lower && !t.has(lexicon.Particle) {
			foreign++
		}
		s.tokens = append(s.tokens, t)
		if t.width() <= 2 && t.start > 0 && s.text[t.start-1] != ' ' {
			s.noteContraction(len(s.tokens) - 1)
		}
	}
	s.foreign = foreign > 0 && foreign*12 >= len(s.tokens)
}

// readToken returns the token at start, or one of no shape that covers a separator.
func (s *scanner) readToken(start int) token {
	text, word := s.text, s.folded[:0]
	var first, all uint8
	end := start
	for end < len(text) {
		if class := asciiClasses[text[end]]; class != 0 && all != hasUncased {
			word = append(word, text[end]|0x20) // digits have that bit already
			all |= class
			end++
		} else if size, class := continuation(text[end:], all); size > 0 {
			if class != hasUncased {
				r, _ := utf8.DecodeRuneInString(text[end:])
				word = fold.AppendRune(word, r)
			}
			all |= class
			end += size
		} else {
			break
		}
		if first == 0 {
			first = all
		}
	}
	s.folded = word
	if end == start {
		_, size := utf8.DecodeRuneInString(text[start:])
		return token{end: start + size}
	}
	t := token{start: start, end: end, shape: shapeOf(first, all)}
	if t.isWord() {
		t.facts = lexicon.Of(word)
	}
	if end < len(text) {
		t.next = text[end]
	}
	return t
}

// continuation returns the size and class of the non-ASCII letter or mark that
// starts text, if it belongs in a token of the given classes. Scripts without
// case stand apart, since some of them put no space before a number or an email.
func continuation(text string, classes uint8) (size int, class uint8) {
	if text[0] < utf8.RuneSelf {
		return 0, 0
	}
	r, size := utf8.DecodeRuneInString(text)
	class = classOf(r)
	if class == 0 && (classes == 0 || !unicode.IsMark(r)) ||
		class != 0 && classes != 0 && (class == hasUncased) != (classes == hasUncased) {
		return 0, 0
	}
	return size, class
}

func shapeOf(first, all uint8) shape {
	switch {
	case all == hasLower:
		return lower
	case all == hasDigit:
		return digits
	case all&hasDigit != 0:
		return alphanum
	case all == hasUncased:
		return uncased
	case all == hasUpper:
		return upper
	case first == hasUpper:
		return title
	}
	return lower
}

// noteContraction keeps the halves of "don't" and "we'll" from being read as names.
func (s *scanner) noteContraction(i int) {
	if i == 0 || !isApostrophe(s.gap(i)) || !s.is(i, "s", "t", "d", "m", "ll", "re", "ve") {
		return
	}
	s.tokens[i].facts = lexicon.Word | lexicon.Grammar
	if s.is(i, "t") {
		s.tokens[i-1].facts = lexicon.Word | lexicon.Grammar
	}
}

func isApostrophe(gap string) bool { return gap == "'" || gap == "’" || gap == "ʼ" }

// at returns token i, or an empty one beyond either end of the text.
func (s *scanner) at(i int) token {
	if uint(i) >= uint(len(s.tokens)) {
		return token{}
	}
	return s.tokens[i]
}

// word returns token i as it is written.
func (s *scanner) word(i int) string {
	t := s.at(i)
	return s.text[t.start:t.end]
}

// key returns token i folded. It is valid until the next call.
func (s *scanner) key(i int) []byte {
	s.folded = s.folded[:0]
	for _, r := range s.word(i) {
		s.folded = fold.AppendRune(s.folded, r)
	}
	return s.folded
}

// is reports whether token i is one of the words, in any case.
func (s *scanner) is(i int, words ...string) bool {
	written := s.word(i)
	for _, word := range words {
		if len(word) == len(written) && strings.EqualFold(word, written) {
			return true
		}
	}
	return false
}

// endsIn reports whether token i, folded, is a stem followed by one of the endings.
func (s *scanner) endsIn(i int, endings ...string) bool {
	const minStem = 3
	key := s.key(i)
	for _, ending := range endings {
		if stem := len(key) - len(ending); stem >= minStem && string(key[stem:]) == ending {
			return true
		}
	}
	return false
}

// gap returns what stands before token i, with a no-break space as a space.
func (s *scanner) gap(i int) string {
	end := len(s.text)
	switch {
	case i < 0 || i > len(s.tokens):
		return ""
	case i < len(s.tokens):
		end = s.tokens[i].start
	}
	gap := s.text[s.at(i-1).end:end]
	if len(gap) > 1 && (gap == "\u00A0" || gap == "\u202F" || gap == "\u2009" || gap == "  ") {
		return " "
	}
	return gap
}

// gapIs reports whether what stands before token i is short, and made only of the given characters.
func (s *scanner) gapIs(i int, characters string) bool {
	const longest = 12
	gap := s.gap(i)
	return len(gap) <= longest && strings.Trim(gap, characters) == ""
}

// before returns the facts of the token that only a space divides from token i.
func (s *scanner) before(i int) lexicon.Facts {
	if s.gap(i) != " " {
		return 0
	}
	return s.at(i - 1).facts
}

// nearestCue returns the facts of the closest of the few words before token i that has one of the cues.
func (s *scanner) nearestCue(i int, cues lexicon.Facts) lexicon.Facts {
	const reach = 6
	for j := i - 1; j >= max(0, i-reach) && !s.tokens[j].hasDigits(); j-- {
		if s.tokens[j].has(cues) {
			return s.tokens[j].facts
		}
	}
	return 0
}

// tokenFrom returns the first token, from i on, that starts at or after offset.
func (s *scanner) tokenFrom(i, offset int) int {
	for i < len(s.tokens) && s.tokens[i].start < offset {
		i++
	}
	return i
}

// stretch returns the end of the ASCII letters, digits and given punctuation at
// start, looking at no more than limit bytes.
func (s *scanner) stretch(start, limit int, punctuation string) int {
	end, stop := start, min(len(s.text), start+limit)
	for end < stop && (asciiClasses[s.text[end]] != 0 || strings.IndexByte(punctuation, s.text[end]) >= 0) {
		end++
	}
	return end
}

func countClass(text string, class uint8) (n int) {
	for i := range len(text) {
		if asciiClasses[text[i]]&class != 0 {
			n++
		}
	}
	return n
}
