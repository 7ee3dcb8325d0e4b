package sdktest

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"

	"example.com/scrim/sdk"
	"example.com/scrim/sdk/abi"
)

// spareScanPages is by how much a scan's pages may outnumber its rows.
const spareScanPages = 1000

var errEndless = errors.New("sdktest: the plugin repeats a cursor, or keeps giving one with no rows")

// Scan is as Fetch, but returns a whole table, following the plugin's cursors as
// the host does. A catalogue's request needs only Table, and a generator's a
// Scenario and a Count too. First is 1 by default, and Limit is the Source's.
func Scan[R any](source Source, asked sdk.ScanRequest) ([]R, error) {
	asked.Limit = cmp.Or(asked.Limit, source.Limit, defaultLimit)
	if asked.Scenario != "" {
		asked.First = cmp.Or(asked.First, 1)
	}
	var rows []R
	err := source.use(call{scan: &asked}, func(given grants) error {
		followed := map[string]bool{}
		for {
			request, _ := json.Marshal(asked) // strings and numbers always encode
			var page abi.Page[R]
			if err := given.ask(abi.OpScan, request, &page); err != nil {
				return err
			}
			if rows = append(rows, page.Records...); page.Cursor == "" {
				return nil
			}
			if followed[page.Cursor] || len(followed) >= len(rows)+spareScanPages {
				return errEndless
			}
			asked.Cursor, followed[page.Cursor] = page.Cursor, true
		}
	})
	return rows, err
}

// sqlScan gives the next page of its rows at each call.
type sqlScan struct {
	table       string
	rows        []Row
	known       bool
	size, given int
}

func (s *sqlScan) use(message []byte) ([]byte, error) {
	var request abi.SQLRequest
	_ = json.Unmarshal(message, &request) // the SDK wrote it
	if !s.known || request.Statement != s.table {
		return nil, notGranted("the grant has no scan " + request.Statement)
	}
	from := s.given
	s.given = min(from+s.size, len(s.rows))
	page := abi.Page[Row]{Records: s.rows[from:s.given]}
	if s.given < len(s.rows) {
		page.Cursor = strconv.Itoa(s.given)
	}
	return json.Marshal(page)
}
