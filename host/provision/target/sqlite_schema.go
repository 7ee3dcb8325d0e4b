package target

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"example.com/scrim/host/provision/dataset"
	"example.com/scrim/host/provision/target/ddl"
)

var sqliteTyping = typing{
	names: map[dataset.Type]string{
		dataset.Boolean: "BOOLEAN", dataset.Integer: "INTEGER", dataset.Number: "NUMERIC",
		dataset.Date: "DATE", dataset.Timestamp: "DATETIME", dataset.Text: "TEXT", dataset.JSON: "TEXT",
	},
	doubtful: dataset.Number,
	choose: func(text string) string {
		if survivesNumeric(text) {
			return "NUMERIC"
		}
		return "TEXT"
	},
}

// survivesNumeric reports whether SQLite's integers or its floats hold a number exactly.
func survivesNumeric(text string) bool {
	if isShort(text) {
		return true
	}
	if _, err := strconv.ParseInt(text, 10, 64); err == nil {
		return true
	}
	before, ok := decimalOf(text)
	// A whole float is stored as an integer, which shows the digits that printing the float hides.
	if float, _ := strconv.ParseFloat(text, 64); ok && math.Abs(float) > 1<<53 && math.Abs(float) < 1<<63 {
		after, _ := decimalOf(strconv.FormatInt(int64(float), 10))
		return before == after
	}
	return survivesFloat(text, 64)
}

// define creates the tables.
func (t *sqliteTarget) define(ctx context.Context, db *sqlite3.Conn, tables []dataset.Table) error {
	if t.script != nil {
		return runSQLiteScript(db, t.script)
	}
	statements, err := sqliteTyping.derive(ctx, tables, true)
	if err != nil {
		return err
	}
	for _, statement := range statements {
		if err := db.Exec(statement); err != nil {
			return err
		}
	}
	return nil
}

var errNotOneStatement = errors.New("SQLite takes this for more or less than one statement")

// runSQLiteScript runs each statement under an authoriser that lets it change the schema and nothing else.
func runSQLiteScript(db *sqlite3.Conn, script *ddl.Script) error {
	for _, statement := range script.Statements {
		if err := db.SetAuthorizer(new(schemaOnly).authorise); err != nil {
			return err
		}
		stmt, tail, err := db.Prepare(statement.SQL)
		if err == nil && (stmt == nil || tail != "") {
			err = errNotOneStatement
		}
		if err == nil {
			err = stmt.Exec()
		}
		if stmt.Close(); err != nil {
			return script.At(statement.Line, err)
		}
	}
	return db.SetAuthorizer(nil)
}

// schemaOnly authorises one statement.
type schemaOnly struct {
	// reworking says that it is an ALTER or a DROP, which SQLite carries out with queries of its own.
	reworking bool
}

func (s *schemaOnly) authorise(action sqlite3.AuthorizerActionCode, name, _, _, _ string) sqlite3.AuthorizerReturnCode {
	allowed := false
	switch action {
	case sqlite3.AUTH_CREATE_TABLE, sqlite3.AUTH_CREATE_INDEX, sqlite3.AUTH_CREATE_VIEW, sqlite3.AUTH_CREATE_TRIGGER,
		sqlite3.AUTH_REINDEX, sqlite3.AUTH_READ, sqlite3.AUTH_FUNCTION:
		allowed = true
	case sqlite3.AUTH_ALTER_TABLE, sqlite3.AUTH_DROP_TABLE, sqlite3.AUTH_DROP_INDEX, sqlite3.AUTH_DROP_VIEW, sqlite3.AUTH_DROP_TRIGGER:
		allowed, s.reworking = true, true
	case sqlite3.AUTH_INSERT, sqlite3.AUTH_UPDATE, sqlite3.AUTH_DELETE:
		allowed = s.reworking || name == "sqlite_master"
	case sqlite3.AUTH_SELECT, sqlite3.AUTH_RECURSIVE, sqlite3.AUTH_PRAGMA:
		allowed = s.reworking
	default:
	}
	if allowed {
		return sqlite3.AUTH_OK
	}
	return sqlite3.AUTH_DENY
}

// affinity is what SQLite converts a column's values to, where it can.
type affinity uint8

const (
	noAffinity affinity = iota
	textAffinity
	numericAffinity
	realAffinity
)

// affinityOf follows SQLite's rules, in their order.
func affinityOf(declared string) affinity {
	has := func(part string) bool { return strings.Contains(strings.ToUpper(declared), part) }
	switch {
	case has("INT"):
		return numericAffinity
	case has("CHAR"), has("CLOB"), has("TEXT"):
		return textAffinity
	case has("BLOB"), declared == "":
		return noAffinity
	case has("REAL"), has("FLOA"), has("DOUB"): //nolint:misspell // SQLite looks for these four letters.
		return realAffinity
	}
	return numericAffinity
}

func sqliteCatalogue(db *sqlite3.Conn) (catalogue, error) {
	rows, err := sqliteQuery(db, `SELECT t.name, c.name, c.type, c.hidden > 1, c.pk > 0
		FROM sqlite_schema AS t, pragma_table_xinfo(t.name) AS c
		WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY t.name, c.cid`)
	found := catalogue{}
	for _, row := range rows {
		c := column{name: row[1], kind: row[2], generated: row[3] == "1", key: row[4] == "1"}
		c.fits = sqliteFits(affinityOf(c.kind), c.key)
		found[row[0]] = append(found[row[0]], c)
	}
	return found, err
}

func sqliteFits(a affinity, key bool) func(dataset.Cell) error {
	converts := a == numericAffinity || a == realAffinity
	if !converts && !key {
		return nil
	}
	return func(cell dataset.Cell) error {
		switch {
		case cell.Type == dataset.Null && key:
			// SQLite would invent one.
			return errKeyIsNull
		case !converts, a == numericAffinity && cell.Type == dataset.Integer, cell.Type == dataset.Date, cell.Type == dataset.Timestamp:
			return nil
		case a == realAffinity && !survivesFloat(cell.Text, 64), !survivesNumeric(cell.Text):
			return errRounded
		}
		return keepsSpelling(cell)
	}
}
