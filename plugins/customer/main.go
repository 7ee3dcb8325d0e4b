// Customer is the fixture's customer system.
package main

import "example.com/scrim/sdk"

type customer struct {
	ID     string `json:"customerId"`
	Name   string `json:"customerName"`
	Email  string `json:"email"`
	Status string `json:"status"`
}

type customers map[string]customer

func (c customers) Fetch(request *sdk.Request) (customer, error) {
	if found, ok := c[request.ID]; ok {
		return found, nil
	}
	return customer{}, sdk.ErrNoData
}

func init() {
	sdk.Register(sdk.Description{
		Name:    "customer",
		Version: "1.0.0",
		Fields:  map[string]string{"customerId": "id", "customerName": "person_name", "email": "email", "status": "public"},
	}, customers{
		"123": {"123", "Patrick Murphy", "patrick.murphy@example.invalid", "ACTIVE"},
		"456": {"456", "Aoife Byrne", "aoife.byrne@example.invalid", "DORMANT"},
	})
}

func main() {}
