package target

import (
	"errors"
	"testing"

	"example.com/scrim/host/grant"
)

func TestAProbeFindsARoleThatCannotMakePlaces(t *testing.T) {
	s := newServer(t, "")
	target, err := Open(&s.config, grant.Site{})
	must(t, err)
	must(t, Probe(t.Context(), target))
	must(t, s.super.run(t.Context(), "ALTER ROLE "+s.admin+" NOCREATEROLE"))
	if err := Probe(t.Context(), target); !errors.Is(err, errAdminRights) {
		t.Errorf("got %v", err)
	}
}
