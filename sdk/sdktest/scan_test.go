package sdktest_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/scrim/sdk"
	"example.com/scrim/sdk/sdktest"
)

type scanner func(*sdk.ScanRequest) (sdk.Encoded, error)

func (s scanner) Scan(r *sdk.ScanRequest) (sdk.Encoded, error) { return s(r) }

func (s scanner) register() { sdk.RegisterScanner(sdk.Description{Name: "scanner"}, s) }

func TestScanFollowsTheSQLGrantsPages(t *testing.T) {
	source := sdktest.Source{
		Register: scanner((*sdk.ScanRequest).SQL).register, Limit: 2,
		SQLScans: map[string][]sdktest.Row{"Genre": {{"id": 1}, {"id": 2}, {"id": 3}}},
	}
	if rows, err := sdktest.Scan[struct{ ID int }](source, sdk.ScanRequest{Table: "Genre"}); err != nil || fmt.Sprint(rows) != "[{1} {2} {3}]" {
		t.Errorf("rows %v, error %v", rows, err)
	}
	if _, err := sdktest.Scan[struct{}](source, sdk.ScanRequest{Table: "Album"}); !strings.Contains(fmt.Sprint(err), "NOT_GRANTED") {
		t.Errorf("a scan that is not granted: %v", err)
	}
}

func TestScanRefusesPagesWithoutEnd(t *testing.T) {
	for _, endless := range []scanner{
		func(*sdk.ScanRequest) (sdk.Encoded, error) { return sdk.Encoded(`{"records":[{}],"cursor":"a"}`), nil },
		func(r *sdk.ScanRequest) (sdk.Encoded, error) { return sdk.Page[int]{Cursor: r.Cursor + "a"}.Encode() },
	} {
		if _, err := sdktest.Scan[struct{}](sdktest.Source{Register: endless.register}, sdk.ScanRequest{}); !strings.Contains(fmt.Sprint(err), "repeats a cursor") {
			t.Errorf("got %v", err)
		}
	}
}
