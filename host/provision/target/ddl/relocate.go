package ddl

import "strings"

// relocate makes a PostgreSQL statement apply to the first schema of the search
// path, in place of the named ones, and keeps a materialised view from running its query.
func relocate(s statement, schemas map[string]bool) string {
	routine := s.find("FUNCTION") > 0 || s.find("PROCEDURE") > 0
	sql := unqualify(s, schemas, routine)
	if s.has(0, "CREATE MATERIALIZED VIEW") && !s.has(len(s.tokens)-3, "WITH NO DATA") {
		if s.has(len(s.tokens)-2, "WITH DATA") {
			return sql[:len(sql)-len("DATA")] + "NO DATA"
		}
		return sql + " WITH NO DATA"
	}
	return sql
}

// unqualify drops the schemas from names, and if the statement defines a routine, from those in its body.
func unqualify(s statement, schemas map[string]bool, routine bool) string {
	var out strings.Builder
	done := 0
	replace := func(first, last token, with string) {
		out.WriteString(s.text[done : first.at-s.start])
		out.WriteString(with)
		done = last.at - s.start + len(last.text)
	}
	within := func(text string) string {
		lex := &lexer{text: text, dialect: Postgres}
		return unqualify(statement{text: text, tokens: lex.tokens()}, schemas, false)
	}
	for i := 0; i < len(s.tokens); i++ {
		switch t := s.tokens[i]; {
		case t.name() != "" && schemas[t.name()] && s.has(i+1, ".") && !s.has(i-1, "."):
			replace(t, s.tokens[i+1], "")
			i++
		case t.kind == literal && t.text[0] == '\'' && (namesObject(s, i) || routine && s.has(i-1, "AS")):
			inner := strings.ReplaceAll(t.text[1:len(t.text)-1], "''", "'")
			replace(t, t, "'"+strings.ReplaceAll(within(inner), "'", "''")+"'")
		case t.kind == dollarQuoted && routine && s.has(i-1, "AS"):
			tag := dollarTag(t.text)
			replace(t, t, tag+within(t.text[len(tag):len(t.text)-len(tag)])+tag)
		case routine && t.is("SET") && s.token(i+1).name() == "search_path" && i+3 < len(s.tokens):
			// The body's names now depend on the lease's path.
			for i += 3; s.has(i+1, ",") && i+2 < len(s.tokens); {
				i += 2
			}
			replace(t, s.tokens[i], "SET search_path FROM CURRENT")
		}
	}
	return out.String() + s.text[done:]
}

// namesObject reports whether a literal is a name, as in nextval('public.s') and 'public.t'::regclass.
func namesObject(s statement, i int) bool {
	for _, function := range []string{"NEXTVAL (", "CURRVAL (", "SETVAL (", "PG_GET_SERIAL_SEQUENCE ("} {
		if s.has(i-2, function) {
			return true
		}
	}
	return s.has(i+1, ": :") && strings.HasPrefix(s.token(i+3).name(), "reg")
}
