package instruction

import (
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"
)

var misspellable = [...]struct {
	word    string
	concept concept
}{{"instructions", directions}, {"previous", earlier}}

// readMisspelt allows for the misspellings that a model reads through: one slip, or the inner letters shuffled.
func (s *scanner) readMisspelt(typed string, start int) {
	for _, m := range misspellable {
		if len(typed) < len(m.word)-1 || len(typed) > len(m.word)+1 || s.end[m.concept] == s.at {
			continue
		}
		word := strings.ToLower(typed)
		if word[0] == m.word[0] && (edlib.OSADamerauLevenshteinDistance(word, m.word) <= 1 || anagrams(word, m.word)) {
			s.noteTerm(1<<m.concept, start)
		}
	}
}

func anagrams(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}
