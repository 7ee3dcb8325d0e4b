package main

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"example.com/scrim/sdk"
	"example.com/scrim/sdk/sdktest"
)

func scan[R any](t *testing.T, table, scenario string, limit int) []R {
	t.Helper()
	rows, err := sdktest.Scan[R](sdktest.Source{Limit: limit}, sdk.ScanRequest{Table: table, Scenario: scenario, Seed: 3, First: 8, Count: 200})
	if err != nil || len(rows) < 200 {
		t.Fatalf("%d rows, error %v", len(rows), err)
	}
	return rows
}

func TestPagingMakesNoDifference(t *testing.T) {
	for _, table := range description.Tables {
		for _, s := range description.Scenarios {
			if !reflect.DeepEqual(scan[map[string]any](t, table.Name, s.Code, 1), scan[map[string]any](t, table.Name, s.Code, 5000)) {
				t.Errorf("%s in %s", table.Name, s.Code)
			}
		}
	}
}

func TestContactsAreReservedAndEmailsDistinct(t *testing.T) {
	email, phone := regexp.MustCompile(`(?i)(@example\.(com|org|net)|\.example|\.test)$`), regexp.MustCompile(`^(\+44|0)7700 ?900\d{3}$`)
	for _, s := range description.Scenarios {
		seen := map[string]bool{}
		for _, c := range scan[customer](t, "customers", s.Code, 0) {
			if c.Email != "" && (seen[c.Email] || !email.MatchString(c.Email) || len(c.Email) > 254) || c.Phone != "" && !phone.MatchString(c.Phone) {
				t.Errorf("%s: %+v", s.Code, c)
			}
			seen[c.Email] = true
		}
	}
}

func TestAnOrderIsOnItsCustomersOpenAccount(t *testing.T) {
	for _, s := range description.Scenarios {
		accounts := map[int]account{}
		for _, a := range scan[account](t, "accounts", s.Code, 0) {
			accounts[a.ID] = a
		}
		for _, o := range scan[order](t, "orders", s.Code, 0) {
			if a := accounts[o.AccountID]; o.AccountID != 0 && (a.CustomerID != o.CustomerID || a.OpenedAt > o.PlacedAt) {
				t.Errorf("%s: %+v on %+v", s.Code, o, a)
			}
		}
	}
}

func TestDuplicatesAreOnePersonEnteredTwice(t *testing.T) {
	customers := scan[customer](t, "customers", duplicates, 0)
	for i := 0; i < len(customers); i += 2 {
		a, b := customers[i], customers[i+1]
		if a.BornOn != b.BornOn || *a.Street != *b.Street || a.FirstName+a.LastName == b.FirstName+b.LastName {
			t.Errorf("%+v and %+v", a, b)
		}
	}
}

func TestOnlyNullHeavyLacksMostEmails(t *testing.T) {
	for _, s := range description.Scenarios {
		lacking := 0
		for _, c := range scan[customer](t, "customers", s.Code, 0) {
			if c.Email == "" {
				lacking++
			}
		}
		if s.Code == nullHeavy && (lacking <= 100 || lacking == 200) || s.Code != nullHeavy && lacking > 0 {
			t.Errorf("%d lack one in %s", lacking, s.Code)
		}
	}
}

func TestADozenBoundaryCustomersHaveEveryAwkwardText(t *testing.T) {
	var all strings.Builder
	for _, c := range scan[customer](t, "customers", boundary, 0)[:12] {
		all.WriteString("|" + c.LastName + "|" + *c.Street)
	}
	for _, awkward := range []string{"|=", "'", `"`, "\r\n", "山", "||", strings.Repeat("W", 255)} {
		if !strings.Contains(all.String(), awkward) {
			t.Errorf("none has %q", awkward)
		}
	}
}
