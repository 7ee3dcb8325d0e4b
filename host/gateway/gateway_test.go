package gateway_test

import (
	"bytes"
	"context"
	"log/slog"
	"strings"
	"testing"

	"example.com/scrim/host/access"
	"example.com/scrim/host/fault"
	"example.com/scrim/host/field"
	"example.com/scrim/host/gateway"
	"example.com/scrim/host/grant"
	"example.com/scrim/host/pseudonym"
	"example.com/scrim/host/sandbox"
	"example.com/scrim/host/source"
)

const (
	contextTool = "get_entity_context"
	subject123  = `{"entityType":"CUSTOMER","subjectId":"123"}`
)

// pluginFunc stands in for a plugin where a test is about what the gateway does with its reply.
type pluginFunc func(context.Context) (string, error)

func (f pluginFunc) Call(ctx context.Context, _ sandbox.Call) (string, error) { return f(ctx) }
func (pluginFunc) Close() error                                               { return nil }

func says(reply string) pluginFunc {
	return func(context.Context) (string, error) { return reply, nil }
}

// extra is a source that releases only status.
func extra(t *testing.T, plugin grant.Plugin) *source.Source {
	t.Helper()
	fields, err := field.Compile([]field.Rule{{Path: "status", Kind: field.Public}}, false)
	if err != nil {
		t.Fatal(err)
	}
	return &source.Source{Name: "extra", Entity: "CUSTOMER", Plugin: plugin, Fields: fields, Timeout: source.DefaultTimeout}
}

var key = pseudonym.RandomKey()

func open(sources ...*source.Source) (*gateway.Gateway, *bytes.Buffer) {
	var log bytes.Buffer
	return gateway.New(gateway.Config{Key: key, Log: slog.New(slog.NewTextHandler(&log, nil))}, gateway.Setup{Sources: sources}), &log
}

func TestArgumentsAreRefusedWithoutTheirValues(t *testing.T) {
	g, _ := open(extra(t, says(`{"records":[]}`)))
	for arguments, want := range map[string]string{
		``:                                   `[{"code":"MISSING","path":"entityType"},{"code":"MISSING","path":"subjectId"}]`,
		`["x"]`:                              `[{"code":"NOT_AN_OBJECT"}]`,
		`{"entityType":"Ann","subjectId":1}`: `[{"code":"UNKNOWN_ENTITY_TYPE","path":"entityType"},{"code":"WRONG_TYPE","path":"subjectId"}]`,
		`{"entityType":"CUSTOMER","subjectId":" "}`:                                `[{"code":"EMPTY","path":"subjectId"}]`,
		`{"entityType":"CUSTOMER","subjectId":"a\u0000"}`:                          `[{"code":"CONTROL_CHARACTER","path":"subjectId"}]`,
		`{"entityType":"CUSTOMER","subjectId":"1","subjectId":"2"}`:                `[{"code":"REPEATED_ARGUMENT"}]`,
		`{"entityType":"CUSTOMER","subjectId":"1","purpose":"Ann","a@b.c":1}`:      `[{"code":"UNKNOWN_ARGUMENT","path":"purpose"},{"code":"UNKNOWN_ARGUMENT"}]`,
		`{"entityType":"CUSTOMER","subjectId":"` + strings.Repeat("é", 257) + `"}`: `[{"code":"TOO_LONG","path":"subjectId"}]`,
	} {
		reply := g.Call(t.Context(), access.Development(), contextTool, []byte(arguments))
		if !reply.IsError || !strings.HasSuffix(string(reply.JSON), `"issues":`+want+`}}`) {
			t.Errorf("%s: got %s, want %s", arguments, reply.JSON, want)
		}
	}
}

func TestCapabilitiesAreCheckedBeforeAnySourceIsAsked(t *testing.T) {
	g, _ := open(extra(t, pluginFunc(func(context.Context) (string, error) {
		t.Error("a source was asked")
		return "", fault.Internal
	})))
	for _, held := range [][]access.Capability{nil, {access.GetEntityContext}, {access.CompareEntitySources, access.LookupByID}} {
		if reply := g.Call(t.Context(), access.Caller{Capabilities: held}, contextTool, []byte(subject123)); !bytes.Contains(reply.JSON, []byte("NOT_PERMITTED")) {
			t.Errorf("%v: %s", held, reply.JSON)
		}
	}
}

func TestOnlyATotalOutageIsAnError(t *testing.T) {
	for want, plugin := range map[fault.Code]pluginFunc{
		fault.ManyRecords: says(`{"records":[{},{}]}`),
		fault.BadOutput:   says(`{"records":["Ann"]}`),
		fault.Internal:    func(context.Context) (string, error) { panic("Ann") },
	} {
		g, log := open(extra(t, plugin))
		reply := g.Call(t.Context(), access.Development(), contextTool, []byte(subject123))
		if seen := string(reply.JSON) + log.String(); !reply.IsError || !strings.Contains(seen, "SOURCES_UNAVAILABLE") ||
			!strings.Contains(seen, "code="+string(want)) || strings.Contains(seen, "Ann") {
			t.Errorf("%s: %s", want, seen)
		}
		g, _ = open(extra(t, says(`{"records":null}`)), extra(t, plugin))
		if reply := g.Call(t.Context(), access.Development(), contextTool, []byte(subject123)); reply.IsError {
			t.Errorf("%s beside a source that was heard: %s", want, reply.JSON)
		}
	}
}

func TestPseudonymsHoldWithinACaseOnly(t *testing.T) {
	g, _ := open(extra(t, says(`{"records":[]}`)))
	ask := func(caller access.Caller) string {
		return string(g.Call(t.Context(), caller, contextTool, []byte(subject123)).JSON)
	}
	caller := access.Development()
	if first, again, other := ask(caller), ask(caller), ask(access.Development()); first != again || first == other {
		t.Errorf("one case gave\n%s\n%s\nand another\n%s", first, again, other)
	}
}
