package target

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/scrim/host/provision/dataset"
)

func (t *postgresTarget) Rows(ctx context.Context, place string, table dataset.Table) dataset.Rows {
	return rowsFrom(func(each func([]dataset.Cell) bool) error {
		s, err := connect(ctx, t.admin, "pg_catalog")
		if err != nil {
			return err
		}
		defer s.close()
		if marked, err := s.isMarked(ctx, place); !marked {
			return cmp.Or(err, errNoPlace)
		}
		if len(table.Columns) == 0 {
			return nil
		}
		query, err := beginReading(ctx, s, place, table)
		if err != nil {
			return err
		}
		result := s.ExecParams(ctx, query, nil, nil, nil, nil)
		for row := make([]dataset.Cell, len(table.Columns)); result.NextRow(); {
			for i, value := range result.Values() {
				row[i] = dataset.Cell{}
				if value != nil {
					row[i] = cellIn(table.Columns[i], respell(string(value), result.FieldDescriptions()[i].DataTypeOID))
				}
			}
			if !each(row) {
				return nil
			}
		}
		_, err = result.Close()
		return withoutValues(withoutAddress(ctx, err), destination{table: table.Name})
	})
}

// beginReading returns a query for a table's own rows, in a transaction that is never committed.
// It runs none of the DDL's code: only tables are matched, and no policy applies.
func beginReading(ctx context.Context, s session, place string, table dataset.Table) (string, error) {
	found, err := postgresCatalogue(ctx, s, place)
	if err != nil {
		return "", err
	}
	from, err := found.locate(table)
	if err != nil {
		return "", err
	}
	name := quote(place) + "." + quote(from.table)
	traits, err := s.query(ctx, "SELECT CASE relkind WHEN 'r' THEN 'ONLY ' END, relforcerowsecurity FROM pg_class WHERE oid = $1::regclass", name)
	if len(traits) == 0 {
		return "", cmp.Or(err, errNoPlace)
	}
	statements := []string{"BEGIN", "SET LOCAL ROLE " + quote(place)}
	if traits[0][1] == "t" {
		statements = append(statements, "ALTER TABLE "+name+" NO FORCE ROW LEVEL SECURITY")
	}
	return from.selection() + traits[0][0] + name, s.run(ctx, statements...)
}

// respell turns PostgreSQL's spelling of a value into a cell's.
func respell(text string, oid uint32) string {
	switch oid {
	case pgtype.BoolOID:
		return strconv.FormatBool(text == "t")
	case pgtype.TimestampOID, pgtype.TimestamptzOID:
		return strings.Replace(strings.Replace(text, " ", "T", 1), "+00", "Z", 1)
	case pgtype.BPCharOID:
		return strings.TrimRight(text, " ")
	}
	return text
}
