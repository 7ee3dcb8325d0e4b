package sdk

import (
	"encoding/json"

	"example.com/scrim/sdk/abi"
	"example.com/scrim/sdk/internal/guest"
)

// SQL runs a statement of the source's sql grant: "fetch", or one named under
// `statements`. The host binds :id to the subject, and returns at most Limit
// rows, each a record. Fetch can return them as they are.
func (*Request) SQL(statement string) (Encoded, error) {
	var request []byte
	if statement != abi.FetchStatement {
		request, _ = json.Marshal(abi.SQLRequest{Statement: statement}) // a string always encodes
	}
	return guest.Grant(abi.GrantSQL, request)
}

// Rows runs a statement as Request.SQL does, and decodes each row into an R by
// its columns' names. Use json.Number for a decimal that must keep its digits.
func Rows[R any](r *Request, statement string) (List[R], error) {
	var rows List[R]
	encoded, err := r.SQL(statement)
	if err == nil {
		err = json.Unmarshal(encoded, &rows)
	}
	return rows, err
}
