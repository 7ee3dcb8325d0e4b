package main

import (
	"strings"
	"testing"
)

func TestArgumentsNestByOneDot(t *testing.T) {
	for pairs, want := range map[string]string{
		"":                  `{}`,
		"a=1.5 b=":          `{"a":"1.5","b":""}`,
		"p.x=1 a=2 p.y=b=c": `{"a":"2","p":{"x":"1","y":"b=c"}}`,
		"p.x.y=1":           `{"p":{"x.y":"1"}}`,
		"p.x= p.x=":         "",
		"p.x=1 p=2":         "",
		"p= p.x=2":          "",
		"p.=1":              "",
		".x=1":              "",
	} {
		if got, err := encodeArguments(strings.Fields(pairs)); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %s, error %v", pairs, got, err)
		}
	}
}
