// Account is the fixture's account system.
package main

import (
	"encoding/json"

	"example.com/scrim/sdk"
)

type account struct {
	CustomerID string      `json:"customerId"`
	ID         string      `json:"accountId"`
	HolderName string      `json:"holderName"`
	Balance    json.Number `json:"balance"`
}

type accounts map[string]account

func (a accounts) Fetch(request *sdk.Request) (account, error) {
	if found, ok := a[request.ID]; ok {
		return found, nil
	}
	return account{}, sdk.ErrNoData
}

func init() {
	sdk.Register(sdk.Description{
		Name:    "account",
		Version: "1.0.0",
		Fields:  map[string]string{"customerId": "id", "accountId": "public", "holderName": "person_name", "balance": "money"},
	}, accounts{
		"123": {"123", "ACC-1", "Pat Murphy", "4200.55"},
		"456": {"456", "ACC-2", "Aoife Byrne", "18.00"},
	})
}

func main() {}
