package leak

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// addSpellings adds text, and its other spellings that folding does not reach.
func (k *Known) addSpellings(text string, add func(*Known, string)) {
	add(k, text)
	if long := spelledOut(text); long != text {
		add(k, long)
	}
	if short := contracted(text); short != text {
		add(k, short)
	}
}

var longSpellings = strings.NewReplacer(
	"ä", "ae", "ö", "oe", "ü", "ue", "ø", "oe", "å", "aa", "đ", "dj",
	"Ä", "Ae", "Ö", "Oe", "Ü", "Ue", "Ø", "Oe", "Å", "Aa", "Đ", "Dj", "&", " and ",
)

// spelledOut turns Müller into Mueller.
func spelledOut(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || r == '&' }) {
		return text
	}
	return longSpellings.Replace(norm.NFC.String(text))
}

// contracted turns Mueller into Muller, which is how Müller folds. It leaves
// short words and final letters alone, or Doe would become "do".
func contracted(text string) string {
	const minLetters = 5
	var out strings.Builder
	copied, wordStart := 0, 0
	for i, r := range text {
		if !unicode.IsLetter(r) {
			wordStart = i + 1
		}
		if r != 'e' && r != 'E' || i == wordStart || strings.IndexByte("aouAOU", text[i-1]) < 0 {
			continue
		}
		rest := text[i+1 : min(len(text), i+minLetters)]
		following := len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsLetter))
		if following > 0 && i+1+following-wordStart >= minLetters {
			out.WriteString(text[copied:i])
			copied = i + 1
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}
