// Scripted is a generator whose settings give the reply to each cursor. With none, it pages for ever.
package main

import (
	"example.com/scrim/sdk"
	"example.com/scrim/sdk/abi"
)

type scripted struct {
	Replies map[string]string `json:"replies"`
}

func (s *scripted) Init(settings sdk.Settings) error { return settings.Decode(s) }

func (s *scripted) Scan(r *sdk.ScanRequest) (sdk.Encoded, error) {
	if s.Replies == nil {
		return sdk.Page[struct{}]{Cursor: r.Cursor + "x"}.Encode()
	}
	return sdk.Encoded(s.Replies[r.Cursor]), nil
}

func init() {
	sdk.RegisterScanner(sdk.Description{
		Name: "scripted", Version: "1.0.0", Scenarios: []sdk.Scenario{{Code: "ANY"}},
		Tables: []sdk.Table{{Name: "things", Key: []string{"id"}, Columns: []sdk.Column{
			{Name: "id", Type: abi.TypeInteger}, {Name: "name", Type: abi.TypeString}, {Name: "day", Type: abi.TypeDate},
		}}},
	}, new(scripted))
}

func main() {}
