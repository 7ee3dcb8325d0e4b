package abi

// The types of a search's parameters.
const (
	TypeString  = "string"
	TypeInteger = "integer"
	TypeNumber  = "number"
	TypeBoolean = "boolean"
	TypeDate    = "date"
)

// Argument is the value of one parameter, which the host has checked.
type Argument struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Value has one spelling for each value, as in -16, 0.5, true and 2024-02-29.
	// A string comes from an agent, and can be any text.
	Value string `json:"value"`
}

// Arguments has one Argument for each of a search's parameters.
type Arguments []Argument

// Named returns the argument with that name, or the zero Argument.
func (a Arguments) Named(name string) Argument {
	for _, argument := range a {
		if argument.Name == name {
			return argument
		}
	}
	return Argument{}
}

// SearchRequest asks for the first records that one of the operator's searches finds.
type SearchRequest struct {
	Entity    string    `json:"entity"`
	Search    string    `json:"search"`
	Arguments Arguments `json:"arguments,omitempty"`
	// Limit is how many records the host wants.
	Limit int `json:"limit"`
	// Cursor is that of the reply before, and is empty at first.
	Cursor string `json:"cursor,omitempty"`
}

// Found answers a SearchRequest, in an order that is the same each time.
type Found[R any] struct {
	Records []R `json:"records"`
	// More says that the limit left records out.
	More bool `json:"more,omitempty"`
	// Cursor says that there is more to look through. If the host wants more
	// records it asks again with this, for those that follow.
	Cursor string `json:"cursor,omitempty"`
}
