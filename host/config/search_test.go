package config

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const searching = `sources:
  crm:
    entity: CUSTOMER
    plugin: sql
    fields: {id: id}
    grants: {sql: {dsn: crm.sqlite, fetch: "SELECT :id", searches: {overdue: "SELECT :days, :tier"}}}
    searches:
      overdue:
        id: id
        parameters:
          days: {type: integer, min: 1, probes: due}
          tier: {type: number, values: [01, 2.50]}
  api:
    entity: CUSTOMER
    plugin: rest
    fields: {id: id}
    grants: {http: {origin: "https://api.example", paths: ["/{id}"], searches: {named: {path: "/c?n={name}"}}}}
    settings: {searches: {named: {}}}
    searches: {named: {id: id, parameters: {name: {probes: name}}}}
  export:
    entity: CUSTOMER
    plugin: file
    fields: {id: id}
    settings: {key: who.ID, searches: {since: [{field: joined, greater: "{day}"}]}}
    searches: {since: {id: who.id, parameters: {day: {type: date, probes: joined}}}}
`

func loadSearches(t *testing.T, text string) (*Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("scrim.yaml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load("scrim.yaml")
}

func TestSearchesAreRead(t *testing.T) {
	c, err := loadSearches(t, searching)
	if err != nil {
		t.Fatal(err)
	}
	spec := c.Sources[0].Searches[0]
	days, tier := spec.Parameters[0], spec.Parameters[1]
	got := fmt.Sprintln(spec.Name, spec.PageSize, spec.MaxResults, days.Name, *days.Min, days.Probes, tier.Values, c.Sources[2].Searches[0].ID)
	if want := `overdue 20 200 days 1 due [1 2.5] "who.ID"` + "\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
	elsewhere := strings.NewReplacer("since", "named", "plugin: file", "plugin: file\n    tenant: other")
	if _, err := loadSearches(t, elsewhere.Replace(searching)); err != nil {
		t.Errorf("one name in two tenants: %v", err)
	}
}

func TestFaultsInSearches(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{", probes: due", "", ":11: sources.crm.searches.overdue.parameters.days.probes: by trying values"},
		{"type: integer", "type: int", "days.type: unknown type"},
		{"type: integer", "type: date", "days: min and max need"},
		{"min: 1", "min: 1, max: 0", "days.min: this is more than max"},
		{"[01, 2.50]", "[]", "tier.values: there are none"},
		{"2.50", "hunter2", "tier.values.1: the parameter could never be given this value"},
		{"days", "id", "neither id nor any"},
		{"        id: id\n", "", "overdue.id: this key is missing"},
		{"since", "named", "export.searches.named: api has a search of that name"},
		{"plugin: rest", "plugin: rest\n    via: crm.id", "api.searches: a source with via"},
		{"plugin: file", "plugin: order", "this plugin cannot search"},
		{`{overdue: "`, `{late: "`, "crm.searches.overdue: the plugin needs an entry of this name under grants.sql.searches"},
		{`{overdue: "`, `{late: "`, "sql.searches.late: the source declares no search"},
		{":days, ", "", `sql.searches.overdue: it does not use the parameter "days"`},
		{":days,", ":days, ?,", "sql.searches.overdue: it uses a parameter that the search does not declare"},
		{":days,", ":days, :id,", "cannot use :id"},
		{"SELECT :days", "DELETE :days", "it must be a query"},
		{"{named: {}}", "{}", "under settings.searches"},
		{"n={name}", "n={name}&c={id}", "http.searches.named: it uses a parameter"},
		{"n={name}", "n=", `it does not use the parameter "name"`},
		{`?n={name}"`, `", body: '{"n": {name}}'`, "quotes around each string"},
		{`?n={name}"`, `", body: '{"n": "{name}", "m": "{other}"}'`, "it uses a parameter"},
		{"{day}", "{dya}", "export.settings.searches.since: it uses a parameter"},
		{"type: date", "type: string", "only numbers and dates"},
		{"id: who.id", "id: other", "name the same field"},
	} {
		_, err := loadSearches(t, strings.ReplaceAll(searching, c.old, c.new))
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), canary) {
			t.Errorf("%q for %q: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}
