package console

import (
	"fmt"

	"github.com/tidwall/gjson"

	"example.com/scrim/host/operator"
)

const (
	instructionKind = "SUSPECTED_INSTRUCTION_CONTENT"
	groupColours    = 4
)

// sourceStatus is a column of the grid. Name is the alias again, for an operator who may not know better.
type sourceStatus struct{ Name, Alias, Status string }

// finding is a row of the grid, with a cell for each source.
type finding struct {
	Field, Kind, Detail string
	IsFlag              bool
	Cells               []cell
}

// cell says which group a source is in. One in no group is Missing if it answered, and so could have had a value.
type cell struct {
	Group, Colour string
	Missing       bool
}

func sourceStatuses(result gjson.Result, aliases []operator.SourceAlias) (sources []sourceStatus) {
	for alias, status := range result.Get("sources").ForEach {
		sources = append(sources, sourceStatus{nameOf(alias.Str, aliases), alias.Str, status.Str})
	}
	return sources
}

func nameOf(alias string, aliases []operator.SourceAlias) string {
	for _, a := range aliases {
		if a.Alias == alias {
			return a.Name
		}
	}
	return alias
}

func readFindings(result gjson.Result, sources []sourceStatus) (findings []finding) {
	for _, f := range result.Get("findings").Array() {
		groups := map[string]int{}
		for i, group := range f.Get("agreementGroups").Array() {
			for _, alias := range group.Array() {
				groups[alias.Str] = i
			}
		}
		row := finding{Field: f.Get("field").Str, Kind: f.Get("kind").Str, Detail: f.Get("detail").Str}
		row.IsFlag = row.Kind == instructionKind
		for _, s := range sources {
			c := cell{Missing: s.Status == "ANSWERED" && !row.IsFlag}
			if i, holds := groups[s.Alias]; holds {
				c = cell{Group: groupLetters(i), Colour: fmt.Sprint("g", i%groupColours)}
			}
			row.Cells = append(row.Cells, c)
		}
		findings = append(findings, row)
	}
	return findings
}

// groupLetters counts as a spreadsheet's columns do: A to Z, then AA.
func groupLetters(i int) (letters string) {
	for ; i >= 0; i = i/26 - 1 {
		letters = string(rune('A'+i%26)) + letters
	}
	return letters
}
