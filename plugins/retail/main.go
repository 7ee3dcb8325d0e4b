// Retail is the generator of a shop's customers, accounts and orders. Nobody in
// it is real: its domains and phone numbers are reserved for fiction.
package main

import (
	"errors"

	"example.com/scrim/sdk"
	"example.com/scrim/sdk/abi"
)

const (
	everyday   = "EVERYDAY"
	boundary   = "BOUNDARY"
	nullHeavy  = "NULL_HEAVY"
	duplicates = "DUPLICATES"
)

var description = sdk.Description{
	Name: "retail", Version: "1.0.0",
	Scenarios: []sdk.Scenario{
		{Code: everyday, Description: "Ordinary customers, each with one or two accounts and a few orders."},
		{Code: boundary, Description: "Extreme lengths, amounts and dates, Unicode, quotes, newlines and text that looks like a formula."},
		{Code: nullHeavy, Description: "Customers who lack most of what is optional."},
		{Code: duplicates, Description: "Pairs of customers who are one person, entered in two ways."},
	},
	Tables: []sdk.Table{
		{Name: "customers", Key: []string{"id"}, Columns: []sdk.Column{
			{Name: "id", Type: abi.TypeInteger},
			{Name: "first_name", Type: abi.TypeString},
			{Name: "last_name", Type: abi.TypeString},
			{Name: "email", Type: abi.TypeString},
			{Name: "phone", Type: abi.TypeString},
			{Name: "street", Type: abi.TypeString},
			{Name: "city", Type: abi.TypeString},
			{Name: "born_on", Type: abi.TypeDate},
			{Name: "newsletter", Type: abi.TypeBoolean},
			{Name: "joined_at", Type: abi.TypeTimestamp},
		}},
		{Name: "accounts", Key: []string{"id"}, Columns: []sdk.Column{
			{Name: "id", Type: abi.TypeInteger},
			{Name: "customer_id", Type: abi.TypeInteger, References: "customers"},
			{Name: "status", Type: abi.TypeString},
			{Name: "currency", Type: abi.TypeString},
			{Name: "balance", Type: abi.TypeNumber},
			{Name: "opened_at", Type: abi.TypeTimestamp},
		}},
		{Name: "orders", Key: []string{"id"}, Columns: []sdk.Column{
			{Name: "id", Type: abi.TypeInteger},
			{Name: "customer_id", Type: abi.TypeInteger, References: "customers"},
			{Name: "account_id", Type: abi.TypeInteger, References: "accounts"},
			{Name: "status", Type: abi.TypeString},
			{Name: "quantity", Type: abi.TypeInteger},
			{Name: "total", Type: abi.TypeNumber},
			{Name: "note", Type: abi.TypeString},
			{Name: "placed_at", Type: abi.TypeTimestamp},
		}},
	},
}

type retail struct{}

func (retail) Scan(r *sdk.ScanRequest) (sdk.Encoded, error) {
	switch r.Table {
	case "customers":
		return sdk.Generate(r, func(number int) []customer { return []customer{newShopper(r, number).customer()} })
	case "accounts":
		return sdk.Generate(r, func(number int) []account { return newShopper(r, number).accounts() })
	case "orders":
		return sdk.Generate(r, func(number int) []order { return newShopper(r, number).orders() })
	}
	return nil, errors.New("there is no such table")
}

func init() { sdk.RegisterScanner(description, retail{}) }

func main() {}
