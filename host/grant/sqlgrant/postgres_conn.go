package sqlgrant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/scrim/host/grant"
)

// cleanUpTime bounds the wait for a server to stop a statement.
const cleanUpTime = 3 * time.Second

type postgresConn struct {
	db       *pgconn.PgConn
	prepared map[string]*postgresStatement
}

type postgresStatement struct {
	name string
	keys []string
	// types holds the type that the server expects for each :id.
	types []uint32
}

// prepare wraps the statement in one that has the server write each column as
// JSON, which it can for any type, and stop after the rows that are wanted.
func (c *postgresConn) prepare(ctx context.Context, st *statement) error {
	if c.prepared[st.sql] != nil {
		return nil
	}
	inner, err := c.db.Prepare(ctx, "", st.sql, nil)
	if err != nil {
		return err
	}
	var names, columns []string
	for _, field := range inner.Fields {
		names, columns = append(names, field.Name), append(columns, columnAsJSON(field))
	}
	prepared := &postgresStatement{name: "scrim_" + strconv.Itoa(len(c.prepared)), types: inner.ParamOIDs}
	if prepared.keys, err = memberKeys(names); err != nil {
		return err
	}
	outer := fmt.Sprintf("SELECT %s FROM (%s) AS r LIMIT $%d", strings.Join(columns, ", "), st.sql, len(inner.ParamOIDs)+1)
	if _, err := c.db.Prepare(ctx, prepared.name, outer, inner.ParamOIDs); err != nil {
		return err
	}
	c.prepared[st.sql] = prepared
	return nil
}

func columnAsJSON(field pgconn.FieldDescription) string {
	const (
		moneyOID, moneyArrayOID = 790, 791
		base64                  = `translate(encode(%s, 'base64'), E'\n', '')`
	)
	column := pgx.Identifier{"r", field.Name}.Sanitize()
	switch field.DataTypeOID {
	case moneyOID:
		column += "::numeric"
	case moneyArrayOID:
		column += "::numeric[]"
	case pgtype.ByteaOID:
		column = fmt.Sprintf(base64, column)
	case pgtype.ByteaArrayOID:
		column = fmt.Sprintf("CASE WHEN %[1]s IS NOT NULL THEN ARRAY(SELECT %[2]s FROM unnest(%[1]s) AS b) END", column, fmt.Sprintf(base64, "b"))
	}
	return "to_json(" + column + ")"
}

func (c *postgresConn) query(ctx context.Context, st *statement, call grant.Call, out *records) error {
	if err := c.prepare(ctx, st); err != nil {
		return err
	}
	s := c.prepared[st.sql]
	// Where the id cannot be the parameter's type it is NULL, which equals nothing.
	ids := make([][]byte, len(s.types))
	for i, argument := range st.arguments(call) {
		id, oid := argument.Value, s.types[i]
		_, integer := plainInteger(id)
		if integer || oid != pgtype.Int2OID && oid != pgtype.Int4OID && oid != pgtype.Int8OID {
			ids[i] = []byte(id)
		}
	}
	err := c.run(ctx, s, ids, out)
	if !isBadValue(err) || len(ids) == 0 {
		return err
	}
	// The value at fault may be the id or one in a table, so try the id alone.
	if err := c.db.Exec(ctx, "ROLLBACK").Close(); err != nil {
		return err
	}
	for i := range ids {
		if _, err := c.db.ExecParams(ctx, "SELECT $1", ids[i:i+1], s.types[i:i+1], nil, nil).Close(); isBadValue(err) {
			ids[i] = nil
		}
	}
	out.reset()
	return c.run(ctx, s, ids, out)
}

// isBadValue reports a data exception, or a value that a domain's constraint refuses.
func isBadValue(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (strings.HasPrefix(refusal.Code, "22") || refusal.Code == "23514")
}

// run takes one round trip. The rollback undoes any setting that the statement changed.
func (c *postgresConn) run(ctx context.Context, s *postgresStatement, ids [][]byte, out *records) error {
	if len(ids) > 0 && !slices.ContainsFunc(ids, func(id []byte) bool { return id != nil }) {
		return nil
	}
	var batch pgconn.Batch
	batch.ExecParams("BEGIN READ ONLY", nil, nil, nil, nil)
	batch.ExecPrepared(s.name, append(slices.Clip(ids), []byte(strconv.Itoa(out.limit+1))), nil, nil)
	batch.ExecParams("ROLLBACK", nil, nil, nil, nil)

	// Ending ctx early makes the driver drop the connection and cancel the statement.
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	results := c.db.ExecBatch(ctx, &batch)
	for results.NextResult() {
		rows := results.ResultReader()
		for rows.NextRow() {
			if err := out.add(s.keys, func(json []byte, i int) []byte { return appendOrNull(json, rows.Values()[i]) }); err != nil {
				abandon()
				results.Close()
				return err
			}
		}
		_, _ = rows.Close() // results keeps the error
	}
	err := results.Close()
	if _, ok := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); ok {
		return errTooLarge
	}
	return err
}

func appendOrNull(out, json []byte) []byte {
	if json == nil {
		return append(out, "null"...)
	}
	return append(out, json...)
}

func (c *postgresConn) close() {
	ctx, cancel := context.WithTimeout(context.Background(), cleanUpTime)
	defer cancel()
	c.db.Close(ctx)
	select {
	case <-c.db.CleanupDone():
	case <-ctx.Done():
	}
}
