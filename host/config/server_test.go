package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestServerSettingsAreSpeltAsRequestsSpellThem(t *testing.T) {
	c, err := loadAuth(t, minimal+`server: {tls: {cert: c.pem, key: k.pem}, public_url: "HTTPS://Scrim.example:443/mcp/",
  hosts: [Scrim.Internal], origins: ["http://App.example:80/", "vscode-file://vscode-app"]}`)
	if err != nil {
		t.Fatal(err)
	}
	s := c.Server
	want := []string{"https://scrim.example", "scrim.internal", "http://app.example", "vscode-file://vscode-app"}
	if !slices.Equal(slices.Concat([]string{s.PublicURL}, s.Hosts, s.Origins), want) || s.MaxRequests != 1024 || !filepath.IsAbs(s.TLS.Key) {
		t.Errorf("got %+v", s)
	}
}

func TestServerFaults(t *testing.T) {
	for text, want := range map[string]string{
		"tls: {cert: hunter2}":                      "server.tls.key: this key is missing",
		"behind_proxy: true":                        "server.behind_proxy: also give public_url",
		"public_url: hunter2.example":               "server.public_url: expected a URL",
		"public_url: 'https://a.example/hunter2'":   "server.public_url: expected a URL",
		"public_url: 'https://a:hunter2@a.example'": "server.public_url: expected a URL",
		"public_url: 'http://hunter2.example'":      "must be https",
		"console_url: 'http://hunter2.example'":     "server.console_url: tokens travel",
		"hosts: ['hunter2.example:80']":             "expected a host's name alone",
		"origins: ['*']":                            "expected an origin",
		"origins: ['null']":                         "expected an origin",
		"metrics: 9464":                             "server.metrics: expected HOST:PORT",
		"max_requests: 0":                           "server.max_requests: out of range",
	} {
		_, err := loadAuth(t, minimal+"server: {"+text+"}")
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, canary) || len(each(err)) != 1 {
			t.Errorf("%s:\ngot  %s\nwant %s", text, got, want)
		}
	}
}
