package gateway

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/scrim/host/privacy"
	"example.com/scrim/host/record"
)

const (
	maxIDLength = 256
	maxIssues   = 8
)

// issue is one thing wrong with the arguments.
type issue struct {
	Code string `json:"code"`
	// Path is the argument's name, where that is safe to repeat.
	Path string `json:"path,omitempty"`
}

// plainName matches the names of stray arguments that are repeated to the caller.
var plainName = regexp.MustCompile(`^[a-z][a-z_]{0,23}$`)

// readSubject reads the raw arguments itself: decoding them into a map would
// hide a repeated key, and a schema validator's messages quote values.
func (g *generation) readSubject(raw []byte) (subject privacy.Subject, issues []issue) {
	var arguments record.Value
	if len(raw) > 0 {
		var err error
		if arguments, err = record.Parse(string(raw)); errors.Is(err, record.ErrDuplicateKey) {
			return subject, []issue{{Code: "REPEATED_ARGUMENT"}}
		} else if err != nil || arguments.Type != record.Object && arguments.Type != record.Null {
			return subject, []issue{{Code: "NOT_AN_OBJECT"}}
		}
	}
	read := func(name string, check func(string) string) string {
		value, code := arguments.Member(name), "WRONG_TYPE"
		switch value.Type {
		case record.Null:
			code = "MISSING"
		case record.String:
			code = check(value.Text)
		default:
		}
		if code != "" {
			issues = append(issues, issue{code, name})
		}
		return value.Text
	}
	subject.Entity = read("entityType", g.checkEntityType)
	subject.ID = read("subjectId", checkID)

	for _, argument := range arguments.Items {
		if name := argument.Key; name != "entityType" && name != "subjectId" && len(issues) < maxIssues {
			issues = append(issues, issue{"UNKNOWN_ARGUMENT", plainName.FindString(name)})
		}
	}
	return subject, issues
}

func (g *generation) checkEntityType(name string) (code string) {
	if g.entities[name] == nil {
		return "UNKNOWN_ENTITY_TYPE"
	}
	return ""
}

func checkID(id string) (code string) {
	switch {
	case strings.TrimSpace(id) == "":
		return "EMPTY"
	case utf8.RuneCountInString(id) > maxIDLength:
		return "TOO_LONG"
	case strings.ContainsFunc(id, unicode.IsControl):
		return "CONTROL_CHARACTER"
	}
	return ""
}
