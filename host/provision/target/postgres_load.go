package target

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/scrim/host/provision/dataset"
)

// Load logs in as the place's role. Under SET ROLE, a function in the DDL could become the administrator again.
func (t *postgresTarget) Load(ctx context.Context, place string, tables []dataset.Table) error {
	builder := t.admin.Copy()
	builder.User, builder.Password = place, rand.Text()
	// A parallel worker logs in afresh, which the role soon cannot.
	builder.RuntimeParams = map[string]string{
		"check_function_bodies": "off", "synchronous_commit": "off", "max_parallel_workers_per_gather": "0", "max_parallel_maintenance_workers": "0",
	}
	if err := t.administer(ctx, place, func(s session) error { return t.createRole(ctx, s, place, builder.Password) }); err != nil {
		return err
	}
	s, err := connect(ctx, builder, searchPath(place))
	if err != nil {
		return fmt.Errorf("logging in as the lease's role: %w", err)
	}
	defer s.close()
	if err := t.administer(ctx, place, func(admin session) error { return shutOut(ctx, admin, place) }); err != nil {
		return err
	}
	tables = withColumns(tables)
	if err := t.define(ctx, s, tables); err != nil {
		return err
	}
	return fillPostgres(ctx, s, place, tables)
}

// obstacles lists what to set aside during a load, each with the statement that restores it. Foreign keys
// are checked as they return, so neither the order of tables nor a cycle matters.
const obstacles = `WITH tables AS (SELECT oid, oid::regclass AS name, relkind, relforcerowsecurity FROM pg_class
	WHERE relnamespace = to_regnamespace($1) AND relkind IN ('r', 'p'))
SELECT 1, format('ALTER TABLE %s DROP CONSTRAINT %I', name, conname),
	format('ALTER TABLE %s ADD CONSTRAINT %I %s', name, conname, regexp_replace(pg_get_constraintdef(c.oid), ' NOT VALID$', '')),
	format('COMMENT ON CONSTRAINT %I ON %s IS %L', conname, name, obj_description(c.oid, 'pg_constraint'))
	FROM tables AS t JOIN pg_constraint AS c ON conrelid = t.oid WHERE contype = 'f' AND conparentid = 0
UNION ALL SELECT 2, format('ALTER TABLE ONLY %s DISABLE TRIGGER %I', name, tgname),
	format('ALTER TABLE ONLY %s ENABLE %s TRIGGER %I', name, CASE tgenabled WHEN 'A' THEN 'ALWAYS' END, tgname), ''
	FROM tables AS t JOIN pg_trigger ON tgrelid = t.oid WHERE NOT tgisinternal AND tgenabled IN ('O', 'A')
UNION ALL SELECT 3, format('ALTER TABLE %s NO FORCE ROW LEVEL SECURITY', name), format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', name), ''
	FROM tables WHERE relforcerowsecurity
ORDER BY 1`

// counters lists a statement for each column that a sequence feeds, which moves the sequence past the column's values.
const counters = `WITH fed AS (
	SELECT objid AS sequence, refobjid AS relation, refobjsubid AS position FROM pg_depend
		WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND deptype IN ('a', 'i')
	UNION SELECT refobjid, adrelid, adnum FROM pg_depend JOIN pg_attrdef AS d ON d.oid = objid
		WHERE classid = 'pg_attrdef'::regclass AND refclassid = 'pg_class'::regclass)
SELECT format('SELECT setval(%s, %s(edge, %s)::bigint) FROM (SELECT %s(%I)::numeric AS edge FROM %s) AS loaded, %s WHERE edge %s last_value',
	sequence, clamp, bound, extreme, attname, relation::regclass, sequence::regclass, past)
FROM fed JOIN pg_sequence ON seqrelid = sequence JOIN pg_class AS c ON c.oid = relation
	JOIN pg_attribute ON attrelid = relation AND attnum = position JOIN pg_type AS t ON t.oid = atttypid
	JOIN LATERAL (VALUES (true, 'max', 'least', seqmax, '>='), (false, 'min', 'greatest', seqmin, '<='))
		AS way (rising, extreme, clamp, bound, past) ON rising = (seqincrement > 0)
WHERE relnamespace = to_regnamespace($1) AND relkind IN ('r', 'p') AND typcategory = 'N'`

func fillPostgres(ctx context.Context, s session, place string, tables []dataset.Table) error {
	found, err := postgresCatalogue(ctx, s, place)
	if err != nil {
		return err
	}
	destinations, err := found.locateAll(tables)
	if err != nil {
		return err
	}
	aside, err := s.query(ctx, obstacles, quote(place))
	if err != nil {
		return err
	}
	resets, err := s.column(ctx, counters, quote(place))
	if err != nil {
		return err
	}
	before, after := []string{"BEGIN", "SET LOCAL synchronous_commit = on"}, []string{"SET CONSTRAINTS ALL IMMEDIATE"}
	for _, obstacle := range aside {
		before = append(before, obstacle[1])
	}
	after = append(after, resets...)
	for _, obstacle := range aside {
		after = append(after, obstacle[2:]...)
	}
	if err := s.run(ctx, before...); err != nil {
		return err
	}
	for _, to := range destinations {
		if err := copyRows(ctx, s, place, to); err != nil {
			return withoutValues(err, to)
		}
	}
	return withoutValues(s.run(ctx, append(after, "COMMIT")...), destination{})
}

var copyEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

func copyRows(ctx context.Context, s session, place string, to destination) error {
	positions, names := to.written()
	encode := func(out []byte, row []dataset.Cell) ([]byte, error) {
		for n, i := range positions {
			if n > 0 {
				out = append(out, '\t')
			}
			switch {
			case row[i].Type == dataset.Null:
				out = append(out, `\N`...)
			case strings.IndexByte(row[i].Text, 0) >= 0:
				return nil, fmt.Errorf("column %q has a value with a NUL character, which PostgreSQL cannot hold", to.columns[i].name)
			default:
				out = append(out, copyEscapes.Replace(row[i].Text)...)
			}
		}
		return append(out, '\n'), to.check(row)
	}
	r, w := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := writeRows(ctx, w, nil, to.data.Rows, encode)
		w.CloseWithError(err)
		written <- err
	}()
	_, err := s.CopyFrom(ctx, r, "COPY "+quote(place)+"."+quote(to.table)+" ("+names+") FROM STDIN")
	r.Close()
	if ours := <-written; ours != nil && !errors.Is(ours, io.ErrClosedPipe) {
		return ours
	}
	return withoutAddress(ctx, err)
}

// rowRefusals is keyed by SQLSTATE or by its class.
var rowRefusals = map[string]string{
	"23503": "a row refers to one that is not in the other table" + lookupRemedy,
	"23502": "a value is null, and may not be", "23505": "two rows have the same value",
	"23514": "a row fails a check, or fits no partition", "23": "a row breaks a constraint",
	"22001": "a value is too long", "22003": "a number is out of range", "22": "a value does not fit the type",
	"53": "the server is out of disk or memory", "57": "the server stopped the load",
}

// withoutValues rewords the server's refusal of rows, as its message, detail and context all quote them.
func withoutValues(err error, to destination) error {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		if err != nil && to.table != "" {
			return fmt.Errorf("table %q: %w", to.table, err)
		}
		return err
	}
	column := refusal.ColumnName
	for _, c := range to.columns {
		if column == "" && strings.Contains(refusal.Where, ", column "+c.name+": ") {
			column = c.name
		}
	}
	var where strings.Builder
	for _, part := range [][2]string{{"table", cmp.Or(to.table, refusal.TableName)}, {"column", column}, {"constraint", refusal.ConstraintName}} {
		if part[1] != "" {
			fmt.Fprintf(&where, "%s %q: ", part[0], part[1])
		}
	}
	cause := cmp.Or(rowRefusals[refusal.Code], rowRefusals[refusal.Code[:min(2, len(refusal.Code))]], "PostgreSQL refused the rows")
	return fmt.Errorf("%s%s (SQLSTATE %s)", where.String(), cause, refusal.Code)
}
