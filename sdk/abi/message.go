package abi

// Description is what a plugin says of itself. The host acts on none of it
// without the operator.
type Description struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Grants names the kinds of access that the plugin needs.
	Grants []string `json:"grants,omitempty"`
	// Fields suggests a kind, such as "email", for each field path.
	Fields map[string]string `json:"fields,omitempty"`
	// Scenarios and Tables are what a generator can invent.
	Scenarios []Scenario `json:"scenarios,omitempty"`
	Tables    []Table    `json:"tables,omitempty"`
}

// FetchRequest asks for one subject's records.
type FetchRequest struct {
	Entity string `json:"entity"`
	ID     string `json:"id"`
	// Limit is how many records the host keeps. A plugin may stop reading once
	// it knows that there are more.
	Limit int `json:"limit"`
}

// Records answers a FetchRequest. An unknown subject has no records.
type Records[R any] struct {
	Records []R `json:"records"`
	// More says that the source holds records beyond these.
	More bool `json:"more,omitempty"`
	// Total is how many records the source holds, where that is known.
	Total int `json:"total,omitempty"`
}
