package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_]\w+)?(\.md|\.txt)?$`)

// licences maps names in the archive to the licence files of Go, and of each module in the binary or its plugins.
func (p platform) licences() (map[string]string, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`
	host, err := p.goTool("list", "-deps", "-f", format, "./cmd/scrim")
	if err != nil {
		return nil, err
	}
	guests, err := platform{"wasip1", "wasm"}.goTool("list", "-deps", "-f", format, "./plugins/...")
	if err != nil {
		return nil, err
	}
	goroot, err := p.goTool("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	modules := append(strings.Split(host+"\n"+guests, "\n"), "go "+goroot)
	slices.Sort(modules)
	found := map[string]string{}
	for _, line := range slices.Compact(modules) {
		module, folder, ok := strings.Cut(line, " ")
		if !ok {
			continue
		}
		files, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		files = slices.DeleteFunc(files, func(f os.DirEntry) bool { return f.IsDir() || !licenceName.MatchString(f.Name()) })
		if len(files) == 0 {
			return nil, fmt.Errorf("%s is linked, but %s has no licence file to ship with it", module, folder)
		}
		for _, file := range files {
			found[path.Join("licences", module, file.Name())] = filepath.Join(folder, file.Name())
		}
	}
	return found, nil
}
