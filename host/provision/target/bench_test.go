package target

import (
	"strconv"
	"testing"

	"example.com/scrim/host/config"
	"example.com/scrim/host/provision/dataset"
)

// scattered has eight columns, with a key and a foreign key in no order.
func scattered(count int) dataset.Table {
	t := table("orders", "id:int:key|replaces:int:orders|name|email|city|placed:time|total:num|paid:bool",
		row("", "", "Marguerite Okonkwo", "m.okonkwo@example.com", "Saint-Étienne", "2024-02-29T10:11:12Z", "1234.56", "true"))
	first, key := t.Rows, func(i int) string { return strconv.FormatUint(uint64(uint32(i)*2654435761), 10) }
	t.Rows = func(yield func([]dataset.Cell, error) bool) {
		for cells, err := range first {
			for i := range count {
				cells[0].Text = key(i)
				cells[1].Text = key(i * 7919 % count)
				if !yield(cells, err) {
					return
				}
			}
		}
	}
	return t
}

func BenchmarkSQLite(b *testing.B) {
	for _, count := range []int{100_000, 1_000_000} {
		target, data := open(b, config.Target{SQLite: b.TempDir()}, ""), scattered(count)
		var place string
		perRow := func(name string, work func(b *testing.B)) {
			b.Run(name+"/"+strconv.Itoa(count), func(b *testing.B) {
				for b.Loop() {
					work(b)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/row")
			})
		}
		perRow("load", func(b *testing.B) {
			b.Helper()
			place = load(b, target, data)
		})
		perRow("read", func(b *testing.B) {
			b.Helper()
			for _, err := range target.Rows(b.Context(), place, data) {
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
