package target

import (
	"context"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"example.com/scrim/host/provision/dataset"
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
	if survivesFloat(text, 64) {
		return true
	}
	_, err := strconv.ParseInt(text, 10, 64)
	return err == nil
}

// define creates the tables.
func (t *sqliteTarget) define(ctx context.Context, db *sqlite3.Conn, tables []dataset.Table) error {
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
	case has("REAL"), has("FLOA"), has("DOUB"):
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
