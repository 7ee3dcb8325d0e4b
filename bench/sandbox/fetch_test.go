package sandbox_test

import (
	"testing"
	"time"

	"example.com/scrim/host/field"
	"example.com/scrim/host/grant"
	"example.com/scrim/host/grant/sqlgrant"
	"example.com/scrim/host/secret"
	"example.com/scrim/host/source"
	"example.com/scrim/internal/scrimtest"
	"example.com/scrim/sdk/abi"
)

// BenchmarkFetch is all that a call pays before the pipeline: one Chinook customer, through the sql plugin.
func BenchmarkFetch(b *testing.B) {
	database, err := sqlgrant.Config{
		DSN:   secret.Ref{Literal: scrimtest.Data(b, "chinook/Chinook_Sqlite.sqlite")},
		Fetch: "SELECT CustomerId, FirstName, LastName, Company, Address, City, Country, Phone, Email FROM Customer WHERE CustomerId = :id",
	}.Open(grant.Site{})
	check(b, err)
	defer database.Close()
	sources := []*source.Source{{
		Entity: "CUSTOMER", Plugin: start(b, scrimtest.Guest(b, "plugins/sql"), "{}"), Grants: grant.Set{abi.GrantSQL: database},
		Fields: &field.Policy{}, Timeout: source.DefaultTimeout, Breaker: source.NewBreaker(5, time.Second),
	}}
	b.ReportAllocs()
	for b.Loop() {
		answer := source.Question{ID: "16"}.Ask(b.Context(), sources)[0]
		if answer.Status != source.Answered || answer.Records[0].Member("LastName").Text != "Harris" {
			b.Fatalf("got %+v", answer)
		}
	}
}
