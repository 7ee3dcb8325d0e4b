package sdktest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"example.com/scrim/sdk/abi"
)

// These rules are the host's, which a plugin's project cannot import. A test holds the two together.
var (
	requestHeaders = []string{"Accept", "Accept-Language", "Content-Type"}
	replyHeaders   = []string{
		"Content-Language", "Content-Range", "Content-Type", "Etag", "Last-Modified", "Link",
		"X-Next-Cursor", "X-Next-Page", "X-Total", "X-Total-Count",
	}
	word          = regexp.MustCompile(`^[\pL\pN_][\pL\pN\pM_.@+-]*$`)
	unsafeSegment = regexp.MustCompile(`^[. ]*(;|$)|[/\\\p{Cc}]|%[[:xdigit:]]{2}`)
)

const idMark = "{id}"

type httpGrant struct {
	api http.Handler
	id  string
}

func (g httpGrant) use(message []byte) ([]byte, error) {
	line, body, _ := bytes.Cut(message, []byte("\n"))
	var asked abi.HTTPRequest
	if json.Unmarshal(line, &asked) != nil {
		return nil, notGranted("a member of Params is not JSON")
	}
	template, err := url.Parse(asked.URL)
	if err != nil || !template.IsAbs() && !strings.HasPrefix(asked.URL, "/") {
		return nil, notGranted("the URL is neither a path nor whole")
	}
	method := cmp.Or(asked.Method, http.MethodGet)
	if len(body) > 0 && method != http.MethodPost {
		return nil, notGranted("only a POST may have a body")
	}
	target, sendable := g.bind(template, asked.Params)
	if !sendable {
		return encodeResponse(&httptest.ResponseRecorder{Code: http.StatusNotFound}), nil
	}
	request := httptest.NewRequest(method, target, bytes.NewReader(body))
	for name, value := range asked.Header {
		if !slices.Contains(requestHeaders, http.CanonicalHeaderKey(name)) {
			return nil, notGranted("a plugin may not set the header " + name)
		}
		request.Header.Set(name, value)
	}
	response := httptest.NewRecorder()
	g.api.ServeHTTP(response, request)
	return encodeResponse(response), nil
}

// bind returns the path and query to ask for, unless the id cannot go safely where {id} is.
func (g httpGrant) bind(template *url.URL, params map[string]json.RawMessage) (target string, sendable bool) {
	sendable = true
	fill := func(text string) string {
		if strings.Contains(text, idMark) {
			sendable = sendable && (text == idMark && g.id != "" || word.MatchString(g.id))
		}
		return strings.ReplaceAll(text, idMark, g.id)
	}
	// RawPath, where there is one, tells an escaped slash from one between segments.
	segments := strings.Split(cmp.Or(template.RawPath, template.EscapedPath(), "/"), "/")
	for i, segment := range segments {
		segment, _ = url.PathUnescape(segment) // Parse has checked it
		filled := fill(segment)
		sendable = sendable && (filled == segment || !unsafeSegment.MatchString(filled))
		segments[i] = strings.ReplaceAll(url.PathEscape(filled), "+", "%2B")
	}
	query := url.Values{}
	for name, values := range template.Query() {
		for _, value := range values {
			if value != "{any}" {
				query.Add(name, fill(value))
			}
		}
	}
	for name, value := range params {
		text := string(value)
		_ = json.Unmarshal(value, &text) // a number keeps its spelling
		query.Set(name, text)
	}
	return strings.TrimSuffix(strings.Join(segments, "/")+"?"+strings.ReplaceAll(query.Encode(), "+", "%20"), "?"), sendable
}

func encodeResponse(response *httptest.ResponseRecorder) []byte {
	head := abi.HTTPResponse{Status: response.Code, Header: map[string]string{}}
	for _, name := range replyHeaders {
		if values := response.Header()[name]; values != nil {
			head.Header[name] = strings.Join(values, ", ")
		}
	}
	line, _ := json.Marshal(head) // strings and numbers always encode
	if line = append(line, '\n'); response.Code/100 != 2 {
		return line
	}
	return append(line, response.Body.Bytes()...)
}
