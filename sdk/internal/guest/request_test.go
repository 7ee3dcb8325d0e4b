package guest

import (
	"encoding/json"
	"testing"

	"example.com/scrim/sdk/abi"
)

func TestTheHostsUsualRequestIsCut(t *testing.T) {
	want := abi.FetchRequest{Entity: "CUSTOMER", ID: "A-123", Limit: 50}
	request, err := json.Marshal(want)
	if got, ok := cutFetch(string(request)); err != nil || !ok || got != want {
		t.Errorf("%s gives %v, %t (%v)", request, got, ok, err)
	}
}

func FuzzDecodeFetch(f *testing.F) {
	for _, id := range []string{"123", "", `a\"b`, `\u003c`, "é", "\xff", "\n", `1","id":"2`} {
		for _, limit := range []string{"1", "0", "01", "+1", "-1", "1.5", "", "99999999999999999999", `1,"x":2`} {
			f.Add([]byte(`{"entity":"CUSTOMER","id":"` + id + `","limit":` + limit + `}`))
		}
	}
	f.Fuzz(func(t *testing.T, request []byte) {
		var want abi.FetchRequest
		wantErr := json.Unmarshal(request, &want)
		if got, err := DecodeFetch(request); got != want || (err == nil) != (wantErr == nil) {
			t.Errorf("got %v and %v; encoding/json gives %v and %v", got, err, want, wantErr)
		}
	})
}
