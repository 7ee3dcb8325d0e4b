package target

import (
	"context"
	"fmt"
	"time"
)

func (t *postgresTarget) Holds(ctx context.Context, place string) (held bool, err error) {
	err = t.administer(ctx, place, func(s session) error {
		held, err = s.isMarked(ctx, place)
		return err
	})
	return held, err
}

func (t *postgresTarget) Remove(ctx context.Context, place string) error {
	return t.administer(ctx, place, func(s session) error {
		if marked, err := s.isMarked(ctx, place); !marked {
			return err
		}
		err := t.dropRole(ctx, s, place)
		if err != nil {
			// Another replica may have removed it meanwhile.
			if marked, unknown := s.isMarked(ctx, place); !marked && unknown == nil {
				return nil
			}
		}
		return err
	})
}

func (t *postgresTarget) dropRole(ctx context.Context, s session, place string) error {
	if err := evict(ctx, s, place); err != nil {
		return err
	}
	if err := dropOwned(ctx, s, place); err != nil {
		return err
	}
	if err := t.dropOwnedElsewhere(ctx, s, place); err != nil {
		return err
	}
	return s.run(ctx, "DROP ROLE "+quote(place))
}

func dropOwned(ctx context.Context, s session, place string) error {
	return s.run(ctx, "DROP OWNED BY "+quote(place)+" CASCADE")
}

// endSessions tells the role's sessions, in any database, to end, and reports whether there were any.
func endSessions(ctx context.Context, s session, place string) (bool, error) {
	ended, err := s.query(ctx, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = $1", place)
	return len(ended) > 0, err
}

// evict returns once the role has no session, and can start none.
func evict(ctx context.Context, s session, place string) error {
	// An open transaction in which the holder changes its password would hold up shutOut.
	if _, err := endSessions(ctx, s, place); err != nil {
		return err
	}
	if err := shutOut(ctx, s, place); err != nil {
		return err
	}
	for {
		if some, err := endSessions(ctx, s, place); err != nil || !some {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// dropOwnedElsewhere drops what a holder made in the server's other databases, which would keep the role alive.
func (t *postgresTarget) dropOwnedElsewhere(ctx context.Context, s session, place string) error {
	databases, err := s.column(ctx, `SELECT DISTINCT datname FROM pg_shdepend JOIN pg_database AS d ON d.oid = dbid
		WHERE refclassid = 'pg_authid'::regclass AND refobjid = to_regrole($1)`, quote(place))
	if err != nil {
		return err
	}
	for _, database := range databases {
		c := t.admin.Copy()
		c.Database = database
		other, err := connect(ctx, c, "pg_catalog")
		if err == nil {
			err = dropOwned(ctx, other, place)
			other.close()
		}
		if err != nil {
			return fmt.Errorf("the lease's role owns something in another database: %w", err)
		}
	}
	return nil
}
