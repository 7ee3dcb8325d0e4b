// Package plugins holds the bundled plugins, which `make build` compiles from
// the folders beside this file. The host trusts them no more than any other.
package plugins

import (
	"embed"
	"fmt"
)

// The folder keeps a .gitignore, so this compiles before any plugin is built.
//
//go:embed all:wasm
var bundle embed.FS

// Bundled returns the Wasm module of the bundled plugin with that name.
func Bundled(name string) ([]byte, error) {
	module, err := bundle.ReadFile("wasm/" + name + ".wasm")
	if err != nil {
		return nil, fmt.Errorf("this binary lacks the %s plugin; `go install` and `go build` alone leave the plugins out, so run `make install` or `make build` in the checkout", name)
	}
	return module, nil
}
