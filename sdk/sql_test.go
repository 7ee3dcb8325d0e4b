package sdk

import (
	"errors"
	"reflect"
	"testing"

	"example.com/scrim/sdk/abi"
	"example.com/scrim/sdk/internal/guest"
)

func TestRowsDecodesTheNamedStatementsReply(t *testing.T) {
	refusal := &abi.Failure{Code: abi.NotGranted}
	original := guest.Grant
	t.Cleanup(func() { guest.Grant = original })
	guest.Grant = func(kind abi.Grant, request []byte) ([]byte, error) {
		reply := map[string]string{"": `{"records":[]}`, `{"statement":"friends"}`: `{"records":[{"name":"Ada"}],"more":true}`}[string(request)]
		if kind != abi.GrantSQL || reply == "" {
			return nil, refusal
		}
		return []byte(reply), nil
	}

	for statement, want := range map[string]List[person]{"fetch": {Records: []person{}}, "friends": {Records: []person{{"Ada"}}, More: true}} {
		if got, err := Rows[person](&Request{}, statement); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, error %v", statement, got, err)
		}
	}
	if _, err := Rows[person](&Request{}, "enemies"); !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
}
