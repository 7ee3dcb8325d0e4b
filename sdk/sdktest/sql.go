package sdktest

import (
	"encoding/json"
	"errors"

	"example.com/scrim/sdk/abi"
)

// Statement stands for one of the operator's statements, with :id bound. Its
// error reaches the plugin as UPSTREAM_FAILED, unless it is an *abi.Failure.
type Statement func(id string) ([]Row, error)

// Query stands for the statement of a search, as Statement does for that of a fetch.
type Query func(abi.Arguments) ([]Row, error)

// Row holds, by column, values that encode as JSON.
type Row map[string]any

type sqlGrant struct {
	statements map[string]Statement
	searches   map[string]Query
	asked      call
}

func (g sqlGrant) use(message []byte) ([]byte, error) {
	request := abi.SQLRequest{Statement: abi.FetchStatement}
	_ = json.Unmarshal(message, &request) // the SDK wrote it, and an empty one means the default
	rows, err := g.run(request.Statement)
	if failure, ok := errors.AsType[*abi.Failure](err); ok {
		return nil, failure
	} else if err != nil {
		return nil, &abi.Failure{Code: abi.UpstreamFailed, Message: err.Error()}
	}
	kept := append([]Row{}, rows[:min(len(rows), g.asked.Limit)]...)
	return json.Marshal(abi.Records[Row]{Records: kept, More: len(kept) < len(rows)})
}

func (g sqlGrant) run(name string) ([]Row, error) {
	switch search := g.asked.search; {
	case search == nil && g.statements[name] != nil:
		return g.statements[name](g.asked.ID)
	case search != nil && search.Search == name && g.searches[name] != nil:
		return g.searches[name](search.Arguments)
	}
	return nil, notGranted("the grant has no statement " + name)
}
