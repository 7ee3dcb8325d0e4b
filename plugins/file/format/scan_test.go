package format

import (
	"encoding/json"
	"fmt"
	"testing"

	"example.com/scrim/sdk/abi"
)

func TestAScanGivesTheSameRowsInEveryFormatAndPageSize(t *testing.T) {
	const want = "[map[id:1 name:Rock] map[id:<nil> name:Jazz, \"cool\"\nand free] map[id:3 name:Blues]]"
	const second = `{"id":null,"name":"Jazz, \"cool\"\nand free"}`
	for name, content := range map[string]string{
		"plain.csv":  "id,name\n1,Rock\n,\"Jazz, \"\"cool\"\"\nand free\"\n3,Blues",
		"excel.csv":  "\ufeffid;name\r\n1;Rock\r\n\r\n;\"Jazz, \"\"cool\"\"\nand free\"\r\n3;Blues\r\n;\r\n",
		"title.csv":  "Genres,\nid,name\n1,Rock\n,\"Jazz, \"\"cool\"\"\nand free\"\n3,Blues\n",
		"array.json": `{"genres":[{"id":1,"name":"Rock"}, ` + second + `, {"id":3,"name":"Blues"}]}`,
		"each.jsonl": `{"id":1,"name":"Rock"}` + "\n" + second + "\n" + `{"id":3,"name":"Blues"}` + "\n",
	} {
		s := Settings{Scans: map[string]string{"Genre": "exports/" + name}}
		for _, size := range []int{1, 20, pageSize} {
			var rows []map[string]any
			for asked, more := (abi.ScanRequest{Table: "Genre"}), true; more; more = asked.Cursor != "" {
				var page abi.Page[map[string]any]
				reply, err := s.scan([]File{holding("other.csv", "a\n1"), holding(name, content)}, asked, size)
				if err != nil || json.Unmarshal(reply, &page) != nil {
					t.Fatalf("%s: %v in %s", name, err, reply)
				}
				rows, asked.Cursor = append(rows, page.Records...), page.Cursor
			}
			if got := fmt.Sprint(rows); got != want {
				t.Errorf("%s in pages of %d: %s", name, size, got)
			}
		}
	}
}

func TestScansDoNotGoWithAKey(t *testing.T) {
	s := Settings{Scans: map[string]string{"Genre": "genres.csv"}}
	if _, err := s.Index("genres.csv", holding("", "id\n1").Content, nil); err == nil || s.Check() != nil {
		t.Errorf("a catalogue's settings: indexing gives %v, and checking %v", err, s.Check())
	}
	if s.Key = "id"; s.Check() == nil {
		t.Error("a key is accepted beside scans")
	}
}
