package gateway

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"sync"
	"text/template"
)

// The schemas share parts through templates, since not every client follows $ref.
//
//go:embed schemas.json.tmpl
var schemaText string

var schemaTemplates = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(schemaText)) })

// schemas is what the templates are filled with. Entity types are labels, so they need no escaping.
type schemas struct{ EntityTypes []string }

func (s schemas) named(name string) json.RawMessage {
	var schema bytes.Buffer
	if err := schemaTemplates().ExecuteTemplate(&schema, name, s); err != nil {
		panic(err) // the templates are part of the program
	}
	return schema.Bytes()
}
