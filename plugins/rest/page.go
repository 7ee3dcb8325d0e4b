package main

import (
	"strings"

	"github.com/tidwall/gjson"

	"example.com/scrim/sdk"
	"example.com/scrim/sdk/abi"
)

// page is one reply. Its records are found but never decoded, which is quick and keeps the spelling of numbers.
type page struct {
	reply gjson.Result
	// found is the record or list, and records is the text of each record in it.
	found   gjson.Result
	records []string
	// link is the next page according to the Link header.
	link string
}

var acceptJSON = map[string]string{"Accept": "application/json"}

const noContent = 204

func (r *rest) read(at position) (page, error) {
	response, err := sdk.HTTP(sdk.HTTPRequest{Method: r.Method, URL: at.url, Header: acceptJSON, Params: r.Paging.params(at)}, nil)
	if err == nil {
		err = response.Err()
	}
	if err != nil || response.Status == noContent {
		return page{}, err
	}
	text := strings.Trim(strings.TrimPrefix(string(response.Body), "\ufeff"), jsonSpace)
	if !gjson.Valid(text) {
		return page{}, &abi.Failure{Code: abi.BadSyntax}
	}
	p := page{reply: gjson.Parse(text), link: nextLink(response.Header("Link"))}
	p.found = r.Record.in(p.reply)
	shaped := p.split()
	switch {
	case p.isBlank() && p.reply.Get("errors.0").Exists():
		return page{}, &abi.Failure{Code: abi.UpstreamFailed}
	case !shaped:
		return page{}, &abi.Failure{Code: abi.BadShape}
	}
	return p, nil
}

// split lists the records, and reports whether there was nothing else in their place.
func (p *page) split() (shaped bool) {
	shaped = true
	add := func(_, record gjson.Result) bool {
		if record.IsObject() && !isEmpty(record) {
			p.records = append(p.records, record.Raw)
		}
		shaped = record.IsObject() || isNull(record)
		return shaped
	}
	if p.found.IsArray() {
		p.found.ForEach(add)
	} else {
		add(p.found, p.found)
	}
	return shaped
}

// isBlank reports whether the page has no data, setting aside the members in which GraphQL reports errors.
func (p *page) isBlank() bool {
	if !p.found.IsObject() {
		return len(p.records) == 0
	}
	blank := true
	p.found.ForEach(func(name, value gjson.Result) bool {
		blank = isNull(value) || name.Str == "errors" || name.Str == "extensions"
		return blank
	})
	return blank
}

// nextLink returns the target of rel="next" in a Link header (RFC 8288), or "".
func nextLink(header string) string {
	for link := range strings.SplitSeq(header, "<") {
		target, params, _ := strings.Cut(link, ">")
		for param := range strings.SplitSeq(strings.ToLower(params), ";") {
			name, relations, _ := strings.Cut(param, "=")
			if strings.TrimSpace(name) == "rel" && strings.Contains(" "+strings.Trim(relations, `", `)+" ", " next ") {
				return target
			}
		}
	}
	return ""
}
