package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestWorkloadFaults(t *testing.T) {
	const (
		github = "issuer: 'https://token.actions.githubusercontent.com', audience: a, "
		own    = "issuer: 'https://ci.example', audience: a, "
		pinned = "roles: [ci], claims: {repository: hunter2}"
		beside = "issuer: 'https://ci.example', audience: "
	)
	for text, want := range map[string]string{
		"workloads: {w: {" + own + "roles: [ci]}}":                                                 "w.claims: this key is missing",
		"workloads: {w: {" + own + "roles: [ci], claims: {}}}":                                     "w.claims: pin at least one",
		"workloads: {w: {" + own + "roles: [ci], claims: {aud: hunter2}}}":                         "w.claims.aud: issuer and audience",
		"workloads: {w: {" + own + "roles: [ci], claims: {sub: 'hunter2/*'}}}":                     "w.claims.sub: a claim is compared exactly",
		"workloads: {w: {" + own + "roles: [ci], claims: {sub: ''}}}":                              "w.claims.sub: the value is empty",
		"workloads: {w: {" + github + "roles: [ci], claims: {ref: hunter2}}}":                      "w.claims: anybody can get",
		"workloads: {w: {" + own + "roles: [hunter2], claims: {a: b}}}":                            "w.roles: give one or more",
		"workloads: {w: {issuer: 'http://hunter2.example', audience: a, " + pinned + "}}":          "w.issuer: it must be https",
		beside + "a, workloads: {w: {" + own + pinned + "}}":                                       "w.audience: it must differ",
		beside + "b, workloads: {w: {ca_file: hunter2, " + own + pinned + "}}":                     "w.ca_file: it must be the same",
		"workloads: {v: {" + own + pinned + "}, w: {" + own + pinned[:len(pinned)-1] + ", a: b}}}": "w.claims: every token with these claims",
	} {
		_, err := loadAuth(t, minimal+"policy: {roles: {ci: [REQUEST_TEST_DATA]}}\nauth: {"+text+"}")
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, canary) || len(each(err)) != 1 {
			t.Errorf("%s:\ngot  %s\nwant %s", text, got, want)
		}
	}
}
