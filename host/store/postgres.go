package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"example.com/scrim/host/config"
)

// postgresConnections is the size of each of the two pools.
const postgresConnections = 8

type postgres struct{ writers, readers *sql.DB }

func openPostgres(c *config.Config) (*postgres, error) {
	dsn, err := c.State.Postgres.Resolve(c.Site().Dir)
	if err != nil {
		return nil, err
	}
	server, err := pgx.ParseConfig(strings.TrimSpace(dsn))
	if err != nil {
		return nil, errors.New("postgres is not a PostgreSQL DSN, or a file that it names cannot be read; " +
			"write postgres://USER:PASSWORD@HOST/DATABASE, with any of @ : / ? # % in the password percent-encoded")
	}
	// A replica that freezes in a transaction must not keep its locks from the others.
	settings := fmt.Sprintf("SET client_encoding = 'UTF8'; SET idle_in_transaction_session_timeout = %d;", TimeLimit.Milliseconds())
	if c.Audit.Sync == config.SyncOS {
		settings += "SET synchronous_commit = off"
	} else {
		settings += "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
	}
	pool := func() *sql.DB {
		db := stdlib.OpenDB(*server, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, settings)
			return err
		}))
		db.SetMaxOpenConns(postgresConnections)
		db.SetMaxIdleConns(postgresConnections)
		return db
	}
	return &postgres{pool(), pool()}, nil
}

func (p *postgres) pools() (writers, readers *sql.DB) { return p.writers, p.readers }

func (p *postgres) transact(ctx context.Context, pool *sql.DB, work func(Tx) error) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Work's statements have a context of their own, so only closing the socket ends them in time.
	var spare func() bool
	err = conn.Raw(func(raw any) error {
		socket := raw.(*stdlib.Conn).Conn().PgConn().Conn()
		spare = context.AfterFunc(ctx, func() { _ = socket.Close() })
		return nil
	})
	if err != nil {
		return err
	}
	defer func() {
		if !spare() {
			_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // takes it out of the pool
		}
	}()
	options := &sql.TxOptions{Isolation: sql.LevelReadCommitted}
	if pool == p.readers {
		options = &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
	}
	tx, err := conn.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func (*postgres) lockSchema(ctx context.Context, tx Tx) error {
	const scrim = 0x736372696d
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(scrim))
	return err
}

func (*postgres) hasSchema(ctx context.Context, tx Tx) (found bool, err error) {
	err = tx.QueryRowContext(ctx,
		`SELECT count(*) > 0 FROM pg_tables WHERE tablename = 'scrim_schema' AND schemaname = ANY (current_schemas(false))`).Scan(&found)
	return found, err
}

func (*postgres) translate(script string) string { return script }

func (p *postgres) close() error { return errors.Join(p.writers.Close(), p.readers.Close()) }
