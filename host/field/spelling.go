package field

import (
	"strings"

	"example.com/scrim/host/record"
)

// Spellings gives a table's columns the letter case that the configuration
// uses, since exports of one table differ in that. It maps lower case to configured names.
type Spellings map[string]string

// Add notes how a path spells its column. Two spellings of one name cancel
// out, and a nil Spellings notes nothing.
func (s Spellings) Add(path Path) {
	if s == nil || len(path) == 0 || path[0].move != member {
		return
	}
	name, lower := path[0].name, strings.ToLower(path[0].name)
	if held, seen := s[lower]; seen && held != name {
		name = ""
	}
	s[lower] = name
}

// AddAll notes how a policy spells its columns.
func (s Spellings) AddAll(policy *Policy) {
	for _, f := range policy.Fields {
		s.Add(f.path)
		s.Add(f.by)
	}
}

// Apply renames a row's columns, unless the row has the configured name too.
func (s Spellings) Apply(row *record.Value) {
	for i := range row.Items {
		cell := &row.Items[i]
		if name := s[strings.ToLower(cell.Key)]; name != "" && name != cell.Key && !row.Has(name) {
			cell.Key = name
		}
	}
}
