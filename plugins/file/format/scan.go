package format

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"example.com/scrim/sdk/abi"
)

// Scan returns the page of a table that follows the cursor, encoded as an abi.Page.
func (s Settings) Scan(files []File, asked abi.ScanRequest) ([]byte, error) {
	return s.scan(files, asked, pageSize)
}

func (s Settings) scan(files []File, asked abi.ScanRequest, size int) ([]byte, error) {
	file, err := s.fileOf(files, asked.Table)
	if err != nil {
		return nil, err
	}
	var at progress
	if asked.Cursor != "" {
		if err := json.Unmarshal([]byte(asked.Cursor), &at); err != nil {
			return nil, err
		}
	}
	page := []byte(`{"records":[`)
	ended, err := s.walk(file.Name, file.Content, &at, size, func(r reader, _ *input, found record) (bool, error) {
		page = append(r.appendJSON(page, found.text), ',')
		return len(page) < size, nil
	})
	if err != nil {
		return nil, err
	}
	page = append(bytes.TrimSuffix(page, []byte(",")), ']')
	if !ended {
		cursor, _ := json.Marshal(at) // strings and numbers always encode
		page = appendString(append(page, `,"cursor":`...), string(cursor))
	}
	return append(page, '}'), nil
}

// fileOf goes by name alone, since a plugin is told no folder.
func (s Settings) fileOf(files []File, table string) (File, error) {
	written, known := s.Scans[table]
	if !known {
		return File{}, badSetting("scans", "there is no such scan")
	}
	name := path.Base(strings.ReplaceAll(written, `\`, "/"))
	isNamed := func(f File) bool { return f.Name == name }
	at := slices.IndexFunc(files, isNamed)
	if at < 0 || slices.ContainsFunc(files[at+1:], isNamed) {
		return File{}, badSetting(table, "exactly one granted file must have this name")
	}
	return files[at], nil
}
