// File reads a subject's records, or a catalogue's tables, from CSV, TSV, JSON and JSON Lines files.
package main

import (
	"bytes"
	"strconv"

	"example.com/scrim/plugins/file/format"
	"example.com/scrim/sdk"
	"example.com/scrim/sdk/abi"
)

type plugin struct{ settings format.Settings }

func (p *plugin) Init(settings sdk.Settings) error {
	if err := settings.Decode(&p.settings); err != nil {
		return err
	}
	return p.settings.Check()
}

func (p *plugin) Index(file sdk.File, cursor []byte) (*sdk.IndexPage, error) {
	return p.settings.Index(file.Name, file, cursor)
}

func (p *plugin) Fetch(request *sdk.Request) (sdk.Encoded, error) {
	excerpts, total, err := sdk.Indexed()
	if err != nil {
		return nil, err
	}
	reply, count := []byte(`{"records":[`), 0
	for _, excerpt := range excerpts {
		if reply, err = p.settings.AppendRecords(reply, excerpt.Note, excerpt.Records, request.ID); err != nil {
			return nil, err
		}
		count += len(excerpt.Records)
	}
	reply = append(bytes.TrimSuffix(reply, []byte(",")), ']')
	if total > count {
		reply = strconv.AppendInt(append(reply, `,"more":true,"total":`...), int64(total), 10)
	}
	return append(reply, '}'), nil
}

// Search returns records that hold the key alone.
func (p *plugin) Search(request *sdk.SearchRequest) (sdk.Encoded, error) {
	files, err := grantedFiles()
	if err != nil {
		return nil, err
	}
	keys, cursor, err := p.settings.Search(files, abi.SearchRequest(*request))
	if err != nil {
		return nil, err
	}
	found := sdk.Found[map[string]string]{Cursor: cursor}
	for _, key := range keys {
		found.Records = append(found.Records, map[string]string{p.settings.Key: key})
	}
	return found.Encode()
}

func (p *plugin) Scan(request *sdk.ScanRequest) (sdk.Encoded, error) {
	files, err := grantedFiles()
	if err != nil {
		return nil, err
	}
	return p.settings.Scan(files, abi.ScanRequest(*request))
}

func grantedFiles() ([]format.File, error) {
	granted, err := sdk.Files()
	files := make([]format.File, len(granted))
	for i, file := range granted {
		files[i] = format.File{Name: file.Name, Content: file}
	}
	return files, err
}

func init() {
	sdk.Register(sdk.Description{Name: "file", Version: "1.0.0", Grants: []string{"files"}}, new(plugin))
}

func main() {}
