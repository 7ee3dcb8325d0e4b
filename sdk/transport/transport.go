// Package transport lets a plugin use net/http, and client libraries built on
// it, through the http grant. It adds megabytes to a module, which sdk.HTTP does not.
//
//	client := &http.Client{Transport: transport.Grant{}}
//	response, err := client.Get("/v1/customers/{id}")
package transport

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"

	"example.com/scrim/sdk"
)

// Grant is an http.RoundTripper. A URL may be a bare path and query.
type Grant struct{}

// RoundTrip sends the request. The host refuses any header but Accept,
// Accept-Language and Content-Type; User-Agent and Accept-Encoding, which
// libraries add unasked, are left to the host.
func (Grant) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := readBody(r)
	if err != nil {
		return nil, err
	}
	request := sdk.HTTPRequest{Method: r.Method, URL: r.URL.String(), Header: map[string]string{}}
	for name, values := range r.Header {
		if name != "User-Agent" && name != "Accept-Encoding" {
			request.Header[name] = strings.Join(values, ", ")
		}
	}
	answer, err := sdk.HTTP(request, body)
	if err != nil {
		return nil, err
	}
	response := &http.Response{
		Status: fmt.Sprint(answer.Status, " ", http.StatusText(answer.Status)), StatusCode: answer.Status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: http.Header{}, Request: r,
		Body: io.NopCloser(bytes.NewReader(answer.Body)), ContentLength: int64(len(answer.Body)),
	}
	for name, value := range answer.Headers() {
		response.Header.Set(name, value)
	}
	return response, nil
}

func readBody(r *http.Request) ([]byte, error) {
	if r.Body == nil {
		return nil, nil
	}
	defer r.Body.Close()
	return io.ReadAll(r.Body)
}
