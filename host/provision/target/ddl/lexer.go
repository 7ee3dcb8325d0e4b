package ddl

import (
	"errors"
	"strings"
)

type kind uint8

const (
	end kind = iota
	word
	quotedName
	literal
	dollarQuoted
	symbol
)

type token struct {
	kind kind
	text string
	// at is its offset in the lexer's text.
	at int
}

// is reports whether the token is a keyword or a symbol.
func (t token) is(text string) bool {
	return (t.kind == word || t.kind == symbol) && strings.EqualFold(t.text, text)
}

// name returns the identifier that the token spells, if any.
func (t token) name() string {
	switch t.kind {
	case word:
		return strings.ToLower(t.text)
	case quotedName:
		return t.text[1 : len(t.text)-1]
	default:
		return ""
	}
}

type lexer struct {
	text    string
	dialect Dialect
	at      int
}

var (
	errOpenQuote   = errors.New("a quotation is never closed")
	errOpenComment = errors.New("a comment is never closed")
)

// next skips spaces and comments. After an error, the token says where the trouble starts.
func (l *lexer) next() (token, error) {
	if err := l.skip(); err != nil || l.at == len(l.text) {
		return token{at: l.at}, err
	}
	rest := l.text[l.at:]
	kind, size := l.measure(rest)
	if size < 0 {
		return token{at: l.at}, errOpenQuote
	}
	t := token{kind, rest[:size], l.at}
	l.at += size
	return t, nil
}

// measure returns the kind and size of the first token, or -1 if it never ends.
func (l *lexer) measure(rest string) (kind, int) {
	postgres := l.dialect == Postgres
	switch c := rest[0]; {
	case c == '\'':
		return literal, quotedSize(rest, 1, c, false)
	case c == '"', c == '`' && !postgres:
		return quotedName, quotedSize(rest, 1, c, false)
	case c == '[' && !postgres:
		return quotedName, through(rest, 1, "]")
	case postgres && (strings.HasPrefix(rest, "E'") || strings.HasPrefix(rest, "e'")):
		return literal, quotedSize(rest, 2, '\'', true)
	case postgres && c == '$':
		if tag := dollarTag(rest); tag != "" {
			return dollarQuoted, through(rest, len(tag), tag)
		}
	case inWord(c):
		size := 1
		for size < len(rest) && (inWord(rest[size]) || rest[size] == '$') {
			size++
		}
		return word, size
	}
	return symbol, 1
}

func inWord(c byte) bool {
	return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
}

// dollarTag returns the $tag$ that text starts with, if any.
func dollarTag(text string) string {
	size := 1
	for size < len(text) && inWord(text[size]) {
		size++
	}
	if size == len(text) || text[size] != '$' || '0' <= text[1] && text[1] <= '9' {
		return ""
	}
	return text[:size+1]
}

func through(text string, from int, closer string) int {
	at := strings.Index(text[from:], closer)
	if at < 0 {
		return -1
	}
	return from + at + len(closer)
}

func quotedSize(text string, from int, quote byte, backslashes bool) int {
	for i := from; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && backslashes, c == quote && i+1 < len(text) && text[i+1] == quote:
			i++
		case c == quote:
			return i + 1
		}
	}
	return -1
}

const byteOrderMark = "\uFEFF"

func (l *lexer) skip() error {
	for l.at < len(l.text) {
		switch rest := l.text[l.at:]; {
		case strings.IndexByte(" \t\n\f\v", rest[0]) >= 0:
			l.at++
		case strings.HasPrefix(rest, byteOrderMark):
			// Files that were joined each bring their own.
			l.at += len(byteOrderMark)
		case strings.HasPrefix(rest, "--"):
			l.line()
		case strings.HasPrefix(rest, "/*"):
			size := l.commentSize(rest)
			if size < 0 {
				return errOpenComment
			}
			l.at += size
		default:
			return nil
		}
	}
	return nil
}

func (l *lexer) commentSize(text string) int {
	for i, depth := 2, 1; i+1 < len(text); i++ {
		switch pair := text[i : i+2]; {
		case pair == "*/" && depth == 1:
			return i + 2
		case pair == "*/":
			i, depth = i+1, depth-1
		case pair == "/*" && l.dialect == Postgres:
			i, depth = i+1, depth+1
		}
	}
	return -1
}

// line consumes and returns the rest of the line.
func (l *lexer) line() string {
	line, after, _ := strings.Cut(l.text[l.at:], "\n")
	l.at = len(l.text) - len(after)
	return line
}
