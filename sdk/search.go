package sdk

import (
	"encoding/json"
	"errors"

	"example.com/scrim/sdk/abi"
	"example.com/scrim/sdk/internal/guest"
)

// Searcher is a Plugin that can run the searches that the operator declares.
type Searcher interface {
	// Search returns the first Limit records found, in an order that is the
	// same each time. The host keeps only the subject's id from each.
	// Found.Encode makes the result, and ErrNoData stands for an empty one.
	Search(*SearchRequest) (Encoded, error)
}

// SearchRequest asks for what one of the operator's searches finds.
type SearchRequest abi.SearchRequest

// SQL runs the statement that the sql grant has for this search. The host
// binds the arguments, and returns at most Limit rows.
func (r *SearchRequest) SQL() (Encoded, error) { return runStatement(r.Search) }

func runStatement(name string) (Encoded, error) {
	return guest.Grant(abi.GrantSQL, append(appendString([]byte(`{"statement":`), name), '}'))
}

// Found is what a search has found. One that is too long for a single call
// sets Cursor, and is asked again with it.
type Found[R any] abi.Found[R]

// Encode returns the result for Search.
func (f Found[R]) Encode() (Encoded, error) { return json.Marshal(f) }

func search(request []byte, answer func(*SearchRequest) (Encoded, error)) ([]byte, error) {
	var asked SearchRequest
	if err := json.Unmarshal(request, &asked); err != nil {
		return nil, err
	}
	found, err := answer(&asked)
	if errors.Is(err, ErrNoData) {
		return []byte(noRecords), nil
	}
	return found, err
}
