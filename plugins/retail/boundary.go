package main

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// Edge cases are taken in turn and not by chance, so a dozen customers have every name, date and amount.
var (
	edgeNames = []string{
		"O'Brien-Smythe", strings.Repeat("W", 255), "=1+1", "山田", "X", `"Dee", Jr`,
		"Zoe\u0308 Ångström", "محمد", "NULL", " padded ", "🛒👩\u200d🔬", strings.Repeat("ß", 255),
	}
	edgeTexts = []string{
		"Flat 1\nSample Street", "", "@SUM(A1:A9)", "one\r\ntwo\tthree", `C:\new\table; 100% _done_`, "'; DROP TABLE orders; --",
		"+1-2", "<b>bold</b> &amp;", "-0", strings.Repeat("long ", 200), "007", "2024-02-29",
	}
	edgeBirths = []string{"1900-01-01", "1904-02-29", "1899-12-31", "1969-12-31", "1582-10-15"}
	// 1970 begins, 1999 ends, a leap day ends, clocks go back in Europe, 32 bits run out, and 9999 ends.
	edgeTimes      = []int64{0, 946_684_799, 1_709_251_199, 1_729_990_800, 1 << 31, 253_402_300_799, 1<<31 - 1}
	edgeBalances   = []json.Number{"0.00", "-0.01", "9999999999.99", "-9999999999.99", "0.01"}
	edgeTotals     = []json.Number{"0.00", "0.01", "9999999999.99", "21474836.48", "0.10"}
	edgeQuantities = []int{0, 1, math.MaxInt32, 256}
)

func (c *customer) stretch(n int) {
	c.FirstName, c.LastName, c.BornOn = nth(edgeNames, n+1), nth(edgeNames, n), nth(edgeBirths, n)
	c.Street = new(nth(edgeTexts, n))
	// The longest local part is 64 bytes, and the longest address 254.
	id := strconv.Itoa(c.ID)
	longest := strings.Repeat("x", 64-len(id)) + id + "@" + strings.Repeat(strings.Repeat("y", 58)+".", 3) + "shop.example"
	c.Email = nth([]string{"o'brien+" + id + "@example.com", longest, id + "@a.test"}, n)
}

func (o *order) stretch(n int, placed int64) {
	o.Quantity, o.Total, o.Note, o.PlacedAt = nth(edgeQuantities, n), nth(edgeTotals, n), new(nth(edgeTexts, n)), timestamp(placed)
}
