// Package lexicon knows which words are names, which are ordinary words, and
// which are both. Its table is built on first use.
package lexicon

// Facts is the set of things that a word can be. An unknown word has none.
type Facts uint32

// What a word means.
const (
	Given   Facts = 1 << iota // a given name
	Surname                   // a family name
	Popular                   // a name that many people have
	Word                      // an English word that is written in lower case
	Common                    // among the few thousand most used of those
	Proper                    // capitalised in the dictionary, and no listed name: Danube, Mozart
	Thing                     // first of all a place, people, brand or day: London, Visa, Monday

	// nameFirst withdraws Word from a name that is seldom meant as one: john, smith.
	nameFirst
)

var factNames = map[string]Facts{
	"given": Given, "surname": Surname, "popular": Popular, "word": Word, "common": Common,
	"proper": Proper, "thing": Thing, "name-first": nameFirst,
}

// Of returns the facts of a word that is folded as by package fold. It does not
// allocate, and is safe for concurrent use.
func Of(word []byte) Facts { return words().find(word).facts }

// Has reports whether f holds any of some.
func (f Facts) Has(some Facts) bool { return f&some != 0 }

// LikelyName reports whether the word is a listed name and not an ordinary word or a well-known thing.
func (f Facts) LikelyName() bool { return f.Has(Given|Surname) && !f.Has(Word|Thing) }
