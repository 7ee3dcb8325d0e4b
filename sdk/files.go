package sdk

import (
	"encoding/binary"
	"encoding/json"
	"io"

	"example.com/scrim/sdk/abi"
	"example.com/scrim/sdk/internal/guest"
)

// Indexer is a Plugin that tells the host where each subject's records lie in
// its granted files. Its Fetch calls Indexed, and can read nothing else.
type Indexer interface {
	// Index returns the page that follows cursor, which is empty at first. The
	// host asks for every page of a file at start, and again when it changes.
	Index(file File, cursor []byte) (*IndexPage, error)
}

// IndexPage is the keys and places of some of a file's records.
type IndexPage = abi.IndexPage

// File is a granted file.
type File abi.File

// Files lists the granted files, for a search, a scan or for the Fetch of a plugin that is not an Indexer.
func Files() ([]File, error) {
	reply, err := guest.Grant(abi.GrantFiles, []byte(`{"action":"`+abi.FilesList+`"}`))
	if err != nil {
		return nil, err
	}
	var files []File
	err = json.Unmarshal(reply, &files)
	return files, err
}

// ReadAt implements io.ReaderAt for up to 8 MiB. Each read is one of a call's
// 256 grant calls, so read in large pieces.
func (f File) ReadAt(into []byte, offset int64) (int, error) {
	request, _ := json.Marshal(abi.FilesRequest{Action: abi.FilesRead, File: f.Number, Offset: offset, Length: len(into)}) // strings and numbers always encode
	reply, err := guest.Grant(abi.GrantFiles, request)
	if err == nil && len(reply) < len(into) {
		err = io.EOF
	}
	return copy(into, reply), err
}

// Excerpt is a subject's records in one file.
type Excerpt struct {
	// Note is that of the file's last IndexPage.
	Note    []byte
	Records [][]byte
}

// Indexed returns the first Request.Limit records whose key is Request.ID, in
// the order of the files, and how many there are in all.
func Indexed() (excerpts []Excerpt, total int, err error) {
	reply, err := guest.Grant(abi.GrantFiles, []byte(`{"action":"`+abi.FilesRecords+`"}`))
	if err != nil {
		return nil, 0, err
	}
	rest := frames(reply)
	total = rest.number()
	for len(rest) > 0 {
		excerpt := Excerpt{Note: rest.bytes()}
		for range rest.number() {
			excerpt.Records = append(excerpt.Records, rest.bytes())
		}
		excerpts = append(excerpts, excerpt)
	}
	return excerpts, total, nil
}

// frames is the unread part of a reply. The host wrote it, so it is well formed.
type frames []byte

func (f *frames) take(length int) []byte {
	taken := (*f)[:length:length]
	*f = (*f)[length:]
	return taken
}

func (f *frames) number() int   { return int(binary.LittleEndian.Uint32(f.take(4))) }
func (f *frames) bytes() []byte { return f.take(f.number()) }

func index(request []byte, plugin Indexer) ([]byte, error) {
	var asked abi.IndexRequest
	if err := json.Unmarshal(request, &asked); err != nil {
		return nil, err
	}
	page, err := plugin.Index(File(asked.File), asked.Cursor)
	if err != nil {
		return nil, err
	}
	return json.Marshal(page)
}
