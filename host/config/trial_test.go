package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/scrim/host/config"
)

// loadTrial only reads the configuration, so no origin in it is ever called.
func loadTrial(t *testing.T, trial config.Trial, text string) (*config.Source, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"scrim.yaml": text, "new.wasm": "", "other.wasm": "", "secret": "0123456789"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	trial.Plugin, trial.SHA256 = "new.wasm", strings.Repeat("a", 64)
	_, tried, err := trial.Load("scrim.yaml")
	return tried, err
}

func TestATrialAllowsOnlyTheOriginsNamed(t *testing.T) {
	const (
		api   = "https://api.example.invalid"
		oauth = api + `, auth: {oauth2: {client_id: me, client_secret: {file: secret}, token_url: "https://login.example.invalid/token"}}`
	)
	for _, test := range []struct{ allowed, origin, want string }{
		{api, api, ""},
		{"https://API.example.invalid:443/", api + "/", ""},
		{api, "http://127.0.0.1:1", ""},
		{api + " https://login.example.invalid", oauth, ""},
		{api, oauth, "token_url: development mode"},
		{"", api, "development mode"},
		{api, api + ":8443", "development mode"},
		{api, api + ".other.invalid", "development mode"},
		{api, "https://eu.api.example.invalid", "development mode"},
		{api, "http://api.example.invalid", "development mode"},
		{api, api + "@other.invalid", "user or password"},
		{api, api + "/v1", "must end after the host"},
		{api, api + `, paths: ["/{id}"]}, sql: {dsn: "postgres://api.example.invalid/db", fetch: "SELECT :id"}}}}` + "\n#", "development"},
		{"http://api.example.invalid", api, "exact https origin"},
		{"https://*.example.invalid", api, "exact https origin"},
		{api + "/v1", api, "exact https origin"},
	} {
		_, err := loadTrial(t, config.Trial{Origins: strings.Fields(test.allowed)}, "mode: development\n"+
			"sources: {crm: {entity: A, plugin: rest, fields: {a: id}, grants: {http: {origin: "+test.origin+`, paths: ["/{id}"]}}}}`)
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v: %v", test, err)
		}
	}
}

func TestATrialReplacesOneSourcesPlugin(t *testing.T) {
	source := func(name, plugin string) string {
		return "  " + name + ": {entity: A, fields: {a: id}, plugin: " + plugin + "}\n"
	}
	const development = "mode: development\nsources:\n"
	for _, test := range []struct{ text, named, want string }{
		{development + source("only", "absent.wasm"), "", "only"},
		{development + source("a", "other.wasm") + source("same", "./new.wasm"), "", "same"},
		{development + source("named", "other.wasm") + source("b", "new.wasm"), "named", "named"},
		{development + source("a", "new.wasm") + source("b", "new.wasm"), "", "name one with --source"},
		{development + source("a", "other.wasm"), "b", "--source names none"},
		{"sources:\n" + source("a", "new.wasm"), "", "needs `mode: development`"},
	} {
		switch tried, err := loadTrial(t, config.Trial{Source: test.named}, test.text); {
		case err != nil:
			if !strings.Contains(test.want, " ") || !strings.Contains(err.Error(), test.want) {
				t.Errorf("%+v: %v", test, err)
			}
		case tried.Name != test.want || filepath.Base(tried.Plugin) != "new.wasm" || tried.SHA256 == "":
			t.Errorf("%+v: %+v", test, tried)
		}
	}
}
