package abi

// FetchStatement is the name of the statement that a sql grant gives under `fetch`.
const FetchStatement = "fetch"

// SQLRequest asks a sql grant to run one of the operator's statements for the
// subject of the call. An empty request stands for FetchStatement. The reply
// is Records, with an object for each row.
type SQLRequest struct {
	Statement string `json:"statement"`
}
