// Command sql is the plugin that returns the rows of a sql grant's statements.
package main

import (
	"example.com/scrim/sdk"
	"example.com/scrim/sdk/abi"
)

func init() {
	sdk.Register(sdk.Description{Name: "sql", Version: "1.0.0", Grants: []string{"sql"}}, rows{})
}

func main() {}

type rows struct{}

func (rows) Fetch(r *sdk.Request) (sdk.Encoded, error) { return r.SQL(abi.FetchStatement) }

func (rows) Search(r *sdk.SearchRequest) (sdk.Encoded, error) { return r.SQL() }

func (rows) Scan(r *sdk.ScanRequest) (sdk.Encoded, error) { return r.SQL() }
