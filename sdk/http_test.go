package sdk

import (
	"encoding/json"
	"errors"
	"testing"

	"example.com/scrim/sdk/abi"
	"example.com/scrim/sdk/internal/guest"
)

func TestHTTPBodiesAreNeverEscaped(t *testing.T) {
	refuse := guest.Grant
	t.Cleanup(func() { guest.Grant = refuse })
	guest.Grant = func(kind abi.Grant, request []byte) ([]byte, error) {
		if want := `{"method":"POST","url":"/a\n","header":{"Accept":"\"é"},"params":{"page":2}}` + "\n\"\n\xff"; kind != abi.GrantHTTP || string(request) != want {
			t.Errorf("sent %q to grant %d", request, kind)
		}
		return []byte(`{"status":201,"header":{"Etag":"x"}}` + "\n\n\xfe"), nil
	}
	got, err := HTTP(HTTPRequest{
		Method: "POST", URL: "/a\n", Header: map[string]string{"Accept": `"é`}, Params: map[string]json.RawMessage{"page": []byte("2\n")},
	}, []byte("\"\n\xff"))
	if err != nil || got.Status != 201 || got.Header("Etag") != "x" || got.Header("Link") != "" || string(got.Body) != "\n\xfe" {
		t.Errorf("got %+v and error %v", got, err)
	}
}

func TestStatusesBecomeCauses(t *testing.T) {
	errOf := func(status int) error { return HTTPResponse{Status: status}.Err() }
	if errOf(204) != nil || !errors.Is(errOf(404), ErrNoData) || !errors.Is(errOf(410), ErrNoData) {
		t.Errorf("got %v, %v and %v", errOf(204), errOf(404), errOf(410))
	}
	for status, want := range map[int]abi.Code{
		400: abi.UpstreamRejected, 401: abi.UpstreamDenied, 403: abi.UpstreamDenied, 429: abi.UpstreamThrottled, 500: abi.UpstreamFailed,
	} {
		if got, ok := errors.AsType[*abi.Failure](errOf(status)); !ok || got.Code != want {
			t.Errorf("%d gives %v, want %s", status, got, want)
		}
	}
}
