package sdktest

import (
	"encoding/json"
	"errors"

	"example.com/scrim/sdk/abi"
)

// Statement stands for one of the operator's statements, with :id bound. Its
// error reaches the plugin as UPSTREAM_FAILED, unless it is an *abi.Failure.
type Statement func(id string) ([]Row, error)

// Row holds, by column, values that encode as JSON.
type Row map[string]any

type sqlGrant struct {
	statements map[string]Statement
	asked      abi.FetchRequest
}

func (g sqlGrant) use(message []byte) ([]byte, error) {
	request := abi.SQLRequest{Statement: abi.FetchStatement}
	_ = json.Unmarshal(message, &request) // the SDK wrote it, and an empty one means the default
	statement, ok := g.statements[request.Statement]
	if !ok {
		return nil, notGranted("the grant has no statement " + request.Statement)
	}
	rows, err := statement(g.asked.ID)
	if failure, ok := errors.AsType[*abi.Failure](err); ok {
		return nil, failure
	} else if err != nil {
		return nil, &abi.Failure{Code: abi.UpstreamFailed, Message: err.Error()}
	}
	kept := append([]Row{}, rows[:min(len(rows), g.asked.Limit)]...)
	return json.Marshal(abi.Records[Row]{Records: kept, More: len(kept) < len(rows)})
}
