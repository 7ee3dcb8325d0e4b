package sdk_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"

	"example.com/scrim/sdk"
	"example.com/scrim/sdk/sdktest"
)

type customer struct {
	Name string `json:"name"`
	Plan string `json:"plan"`
}

// directory answers from memory.
type directory map[string]customer

func (d directory) Fetch(request *sdk.Request) (customer, error) {
	if found, ok := d[request.ID]; ok {
		return found, nil
	}
	return customer{}, sdk.ErrNoData
}

func Example() {
	// A real plugin does this in init.
	sdk.Register(sdk.Description{
		Name:    "directory",
		Version: "1.0.0",
		Fields:  map[string]string{"name": "person_name", "plan": "public"},
	}, directory{"123": {"Maeve Tierney", "GOLD"}})

	for _, id := range []string{"123", "999"} {
		got, err := sdktest.Fetch[customer](sdktest.Source{}, id)
		fmt.Println(got.Records, err)
	}
	// Output:
	// [{Maeve Tierney GOLD}] <nil>
	// [] <nil>
}

// flatRate puts everyone on the plan that its settings name.
type flatRate struct {
	Plan string `json:"plan"`
}

func (f *flatRate) Init(settings sdk.Settings) error {
	if err := settings.Decode(f); err != nil {
		return err
	}
	if f.Plan == "" {
		return sdk.BadSetting("plan", "it is required")
	}
	return nil
}

func (f *flatRate) Fetch(*sdk.Request) (customer, error) { return customer{Plan: f.Plan}, nil }

func ExampleInitialiser() {
	source := sdktest.Source{Register: func() { sdk.Register(sdk.Description{Name: "flat-rate"}, &flatRate{}) }}
	for _, source.Settings = range []string{`{"plan":"GOLD"}`, `{}`} {
		got, err := sdktest.Fetch[customer](source, "123")
		fmt.Println(got.Records, err != nil)
	}
	// Output:
	// [{ GOLD}] false
	// [] true
}

// crm reads a REST API.
type crm struct{}

func (crm) Fetch(*sdk.Request) (found customer, err error) {
	response, err := sdk.HTTP(sdk.HTTPRequest{URL: "/customers/{id}"}, nil)
	if err != nil {
		return found, err
	}
	if err := response.Err(); err != nil {
		return found, err
	}
	err = json.Unmarshal(response.Body, &found)
	return found, err
}

func ExampleHTTP() {
	sdk.Register(sdk.Description{Name: "crm", Grants: []string{"http"}}, crm{})

	api := http.NewServeMux()
	api.HandleFunc("GET /customers/123", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"name":"Maeve Tierney","plan":"GOLD"}`)
	})
	got, err := sdktest.Fetch[customer](sdktest.Source{HTTP: api}, "123")
	fmt.Println(got.Records, err)
	// Output: [{Maeve Tierney GOLD}] <nil>
}

type order struct {
	Total json.Number `json:"total"`
}

// shop runs the statement that the operator named "orders".
type shop struct{}

func (shop) Fetch(request *sdk.Request) (sdk.List[order], error) {
	return sdk.Rows[order](request, "orders")
}

func ExampleRows() {
	sdk.Register(sdk.Description{Name: "shop", Grants: []string{"sql"}}, shop{})

	orders := func(string) ([]sdktest.Row, error) {
		return []sdktest.Row{{"total": 12.5}, {"total": 8}, {"total": 30}}, nil
	}
	got, err := sdktest.Fetch[order](sdktest.Source{SQL: map[string]sdktest.Statement{"orders": orders}, Limit: 2}, "123")
	fmt.Println(got.Records, got.More, err)
	// Output: [{12.5} {8}] true <nil>
}

// ledger reads small files whose lines are ID|TOTAL. A large file needs an index of several pages.
type ledger struct{}

func (ledger) Index(file sdk.File, _ []byte) (*sdk.IndexPage, error) {
	content := make([]byte, file.Size)
	if _, err := file.ReadAt(content, 0); err != nil {
		return nil, err
	}
	var (
		page   sdk.IndexPage
		offset int64
	)
	for line := range bytes.Lines(content) {
		id, _, _ := bytes.Cut(line, []byte("|"))
		page.Keys = append(page.Keys, string(id))
		page.Offsets = append(page.Offsets, offset)
		page.Lengths = append(page.Lengths, len(line))
		offset += int64(len(line))
	}
	return &page, nil
}

func (ledger) Fetch(*sdk.Request) (sdk.List[order], error) {
	excerpts, total, err := sdk.Indexed()
	var orders []order
	for _, excerpt := range excerpts {
		for _, line := range excerpt.Records {
			_, amount, _ := bytes.Cut(bytes.TrimSpace(line), []byte("|"))
			orders = append(orders, order{json.Number(amount)})
		}
	}
	return sdk.List[order]{Records: orders, More: len(orders) < total, Total: total}, err
}

func ExampleIndexer() {
	sdk.Register(sdk.Description{Name: "ledger", Grants: []string{"files"}}, ledger{})

	files := []sdktest.File{{Name: "ledger.txt", Content: "123|12.50\n456|9.99\n123|8.00\n"}}
	got, err := sdktest.Fetch[order](sdktest.Source{Files: files}, "123")
	fmt.Println(got.Records, err)
	// Output: [{12.50} {8.00}] <nil>
}
