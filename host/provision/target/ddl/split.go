package ddl

import (
	"errors"
	"strings"
)

// statement is SQL up to a semicolon, or one of psql's commands.
type statement struct {
	text  string
	start int
	// tokens are the first maxTokens. There are none at the end of the file.
	tokens []token
}

// token returns a token, or the zero one outside the statement.
func (s statement) token(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{}
	}
	return s.tokens[i]
}

// has reports whether the space-separated keywords come at a position.
func (s statement) has(at int, keywords string) bool {
	for keyword := range strings.SplitSeq(keywords, " ") {
		if !s.token(at).is(keyword) {
			return false
		}
		at++
	}
	return true
}

// find returns where keywords first come outside brackets, or -1.
func (s statement) find(keywords string) int {
	depth := 0
	for i, t := range s.tokens {
		if depth == 0 && s.has(i, keywords) {
			return i
		}
		depth += t.nesting()
	}
	return -1
}

func (t token) nesting() int {
	switch {
	case t.is("("):
		return 1
	case t.is(")"):
		return -1
	}
	return 0
}

var (
	errOpenBracket = errors.New("the statement's brackets do not match")
	errOpenBody    = errors.New("the statement's BEGIN has no END")
	errOpenCopy    = errors.New(`the rows of this COPY do not end with \. on a line of its own`)
)

// statement reads the next statement, and passes over any rows that follow it.
func (l *lexer) statement() (statement, error) {
	first, err := l.next()
	for err == nil && first.is(";") {
		first, err = l.next()
	}
	s := statement{start: first.at}
	if err != nil || first.kind == end {
		return s, err
	}
	s.tokens = []token{first}
	if first.is(`\`) {
		command := &lexer{text: l.line(), dialect: l.dialect}
		s.tokens = append(s.tokens, command.tokens()...)
	} else if err := l.finish(&s); err != nil {
		return s, err
	}
	if (s.has(0, "COPY") || s.has(0, `\ COPY`)) && s.find("FROM STDIN") >= 0 {
		for l.line() != `\.` {
			if l.at == len(l.text) {
				return s, errOpenCopy
			}
		}
	}
	return s, nil
}

// tokens returns the tokens up to the end, or up to a quotation that is never closed.
func (l *lexer) tokens() (all []token) {
	for len(all) < maxTokens {
		t, _ := l.next()
		if t.kind == end {
			break
		}
		all = append(all, t)
	}
	return all
}

// finish reads up to a semicolon that is in neither brackets nor a body.
func (l *lexer) finish(s *statement) error {
	last := s.tokens[0]
	depth, inBody := last.nesting(), false
	for {
		t, err := l.next()
		switch {
		case err != nil:
			return err
		case t.kind == end && depth != 0:
			return errOpenBracket
		case t.kind == end && inBody:
			return errOpenBody
		case t.kind == end, t.is(";") && depth == 0 && !inBody:
			s.text = l.text[s.start : last.at+len(last.text)]
			return nil
		case t.is("END") && (last.is(";") || last.is("ATOMIC")):
			// The END of a CASE follows neither.
			inBody = false
		case depth == 0 && l.opensBody(*s, last, t):
			inBody = true
		}
		if depth, last = depth+t.nesting(), t; len(s.tokens) < maxTokens {
			s.tokens = append(s.tokens, t)
		}
	}
}

func (l *lexer) opensBody(s statement, last, t token) bool {
	if l.dialect == Postgres {
		return t.is("ATOMIC") && last.is("BEGIN") && s.has(0, "CREATE")
	}
	return t.is("BEGIN") && s.has(0, "CREATE") && (s.has(1, "TRIGGER") || s.has(2, "TRIGGER"))
}
