package abi

// The types of a table's columns, beside those of a search's parameters.
const (
	TypeTimestamp = "timestamp" // text such as 2024-02-29T23:59:59Z
	TypeJSON      = "json"      // a list or an object
)

// Scenario is one kind of root entity that a generator can invent.
type Scenario struct {
	// Code is in capitals, digits and _.
	Code        string `json:"code"`
	Description string `json:"description,omitempty"`
}

// Table is one of a generator's tables.
type Table struct {
	Name    string   `json:"name"`
	Columns []Column `json:"columns"`
	// Key names the columns that tell rows apart, if any do.
	Key []string `json:"key,omitempty"`
}

// Column is one of a Table's columns. Any cell but a key's may be null.
type Column struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// References names the table whose key, of one column, this one holds.
	References string `json:"references,omitempty"`
}

// ScanRequest asks for one page of a table.
type ScanRequest struct {
	Table string `json:"table"`
	// Limit is about how many records the host wants in a page.
	Limit int `json:"limit"`
	// Cursor is that of the page before, and is empty at first.
	Cursor string `json:"cursor,omitempty"`

	// Scenario and the rest are for a generator, which returns the rows of the
	// Count root entities that are numbered from First. Numbers start at 1, and
	// no two scenarios of a data set share one.
	Scenario string `json:"scenario,omitempty"`
	Seed     int64  `json:"seed,omitempty,string"`
	First    int    `json:"first,omitempty"`
	Count    int    `json:"count,omitempty"`
}

// Page answers a ScanRequest.
type Page[R any] struct {
	Records []R `json:"records"`
	// Cursor is whatever the plugin needs to go on. The last page has none.
	Cursor string `json:"cursor,omitempty"`
}
