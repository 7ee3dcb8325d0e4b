package sdk

import (
	"bytes"
	"encoding/json"

	"example.com/scrim/sdk/abi"
	"example.com/scrim/sdk/internal/guest"
)

// HTTPRequest is a request to the API of the source's http grant. Leave {id}
// in its URL as it is: the host fills it in.
type HTTPRequest = abi.HTTPRequest

// HTTPResponse is the API's answer.
type HTTPResponse struct {
	abi.HTTPResponse
	// Body is empty unless the status is a success.
	Body []byte
}

// Fills encoding/json's caches before the snapshot, rather than in every call.
func init() {
	_, _ = json.Marshal(HTTPRequest{})
	_, _ = decodeHTTP([]byte(`{"status":0,"header":{"":""}}`))
}

// HTTP sends a request through the http grant. The body must be nil unless the
// method is POST and the grant has no body of its own. Any status is a
// response; an error is an *abi.Failure. Package transport offers the same to net/http.
func HTTP(request HTTPRequest, body []byte) (HTTPResponse, error) {
	line, err := json.Marshal(request)
	if err != nil {
		return HTTPResponse{}, &abi.Failure{Code: abi.PluginFailed, Message: err.Error()}
	}
	reply, err := guest.Grant(abi.GrantHTTP, append(append(line, '\n'), body...))
	if err != nil {
		return HTTPResponse{}, err
	}
	return decodeHTTP(reply)
}

func decodeHTTP(reply []byte) (HTTPResponse, error) {
	line, body, _ := bytes.Cut(reply, []byte("\n"))
	response := HTTPResponse{Body: body}
	err := json.Unmarshal(line, &response.HTTPResponse)
	return response, err
}

// Err returns nil for a success, ErrNoData for 404 and 410, and otherwise the
// failure that tells the operator what the status means.
func (r HTTPResponse) Err() error {
	switch status := r.Status; {
	case status/100 == 2:
		return nil
	case status == 404, status == 410:
		return ErrNoData
	case status == 401, status == 403:
		return &abi.Failure{Code: abi.UpstreamDenied}
	case status == 429:
		return &abi.Failure{Code: abi.UpstreamThrottled}
	case status/100 == 4:
		return &abi.Failure{Code: abi.UpstreamRejected}
	}
	return &abi.Failure{Code: abi.UpstreamFailed}
}
