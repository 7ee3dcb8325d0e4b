package sdk

import (
	"errors"
	"fmt"
	"testing"

	"example.com/scrim/sdk/abi"
)

type person struct {
	Name string `json:"name"`
}

type fetchFunc[R any] func(*Request) (R, error)

func (f fetchFunc[R]) Fetch(request *Request) (R, error) { return f(request) }

func answering[R any](result R, err error) func(abi.Op, []byte) (abi.Status, []byte) {
	return server[R]{plugin: fetchFunc[R](func(*Request) (R, error) { return result, err })}.serve
}

func TestEveryResultShapeBecomesRecords(t *testing.T) {
	ada := person{"Ada"}
	for name, test := range map[string]struct {
		serve  func(abi.Op, []byte) (abi.Status, []byte)
		status abi.Status
		reply  string
	}{
		"one record":  {answering(ada, nil), abi.StatusOK, `{"records":[{"name":"Ada"}]}`},
		"nil pointer": {answering((*person)(nil), nil), abi.StatusOK, `{"records":null}`},
		"slice":       {answering([]person{ada, ada}, nil), abi.StatusOK, `{"records":[{"name":"Ada"},{"name":"Ada"}]}`},
		"cut list": {
			answering(List[person]{Records: []person{ada}, More: true, Total: 9}, nil),
			abi.StatusOK, `{"records":[{"name":"Ada"}],"more":true,"total":9}`,
		},
		"no data": {answering(ada, fmt.Errorf("lookup: %w", ErrNoData)), abi.StatusOK, `{"records":[]}`},
		"error":   {answering(ada, errors.New("down")), abi.StatusFailed, `{"code":"PLUGIN_FAILED","message":"down"}`},
	} {
		status, reply := test.serve(abi.OpFetch, []byte(`{"entity":"CUSTOMER","id":"1","limit":1}`))
		if status != test.status || string(reply) != test.reply {
			t.Errorf("%s: got %d %s, want %d %s", name, status, reply, test.status, test.reply)
		}
	}
}

func TestAnUnknownOperationIsUnsupported(t *testing.T) {
	if status, _ := answering(person{}, nil)(99, nil); status != abi.StatusUnsupported {
		t.Errorf("got status %d", status)
	}
}

func TestSettingsNameTheOneAtFault(t *testing.T) {
	for settings, want := range map[string]string{`{"colour":1}`: "colour", `{"name":1}`: "name"} {
		failure, ok := errors.AsType[*abi.Failure](Settings(settings).Decode(&person{}))
		if !ok || failure.Code != abi.BadSettings || failure.Setting != want {
			t.Errorf("%s: got %v, want the setting %s refused", settings, failure, want)
		}
	}
}

func TestAPluginWithoutInitRefusesSettings(t *testing.T) {
	serve := answering(person{}, nil)
	if status, _ := serve(abi.OpInit, []byte(`{}`)); status != abi.StatusOK {
		t.Errorf("no settings: got status %d", status)
	}
	if status, _ := serve(abi.OpInit, []byte(`{"key":"id"}`)); status != abi.StatusFailed {
		t.Errorf("a setting: got status %d", status)
	}
}
