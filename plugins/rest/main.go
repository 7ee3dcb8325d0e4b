// The rest plugin reads a subject's records from a JSON API, through an http
// grant. docs/rest.md describes its settings.
package main

import (
	"errors"
	"slices"
	"strings"

	"example.com/scrim/sdk"
)

func init() {
	sdk.Register(sdk.Description{Name: "rest", Version: "1.0.0", Grants: []string{"http"}}, &rest{})
}

func main() {}

// rest is the plugin and its settings.
type rest struct {
	URL    string `json:"fetch"`
	Method string `json:"method"`
	Record path   `json:"record"`
	Total  path   `json:"total"`
	Paging paging `json:"paging"`
}

func (r *rest) Init(settings sdk.Settings) error {
	if err := settings.Decode(r); err != nil {
		return err
	}
	if !strings.HasPrefix(r.URL, "/") {
		return sdk.BadSetting("fetch", "it must be a path such as /v1/customers/{id}; the grant gives the origin")
	}
	if r.Method = strings.ToUpper(r.Method); !slices.Contains([]string{"", "GET", "POST"}, r.Method) {
		return sdk.BadSetting("method", "it must be GET or POST")
	}
	return errors.Join(r.Record.compile("record"), r.Total.compile("total"), r.Paging.check())
}

func (r *rest) Fetch(request *sdk.Request) (sdk.Encoded, error) {
	found := listing{rest: r, limit: request.Limit}
	err := found.gather()
	return found.encode(), err
}
