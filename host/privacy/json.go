package privacy

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"
)

// appendComma separates an item from the one before, if there is one.
func appendComma(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '{' || last == '[' {
		return dst
	}
	return append(dst, ',')
}

func appendKey(dst []byte, key string) []byte {
	return append(appendString(appendComma(dst), key), ':')
}

func appendMember(dst []byte, key, text string) []byte {
	return appendString(appendKey(dst, key), text)
}

func appendCount(dst []byte, key string, count int) []byte {
	return strconv.AppendInt(appendKey(dst, key), int64(count), 10)
}

func appendString(dst []byte, text string) []byte {
	var bits byte // of all its bytes
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			return appendEscaped(dst, text)
		}
		bits |= text[i]
	}
	if bits >= utf8.RuneSelf && (!utf8.ValidString(text) || strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029")) {
		return appendEscaped(dst, text)
	}
	return append(append(append(dst, '"'), text...), '"')
}

func appendEscaped(dst []byte, text string) []byte {
	buffer := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

// fitsFloat reports whether a client that reads a JSON number as a float64 gets it back.
func fitsFloat(number string) bool {
	const alwaysExact = 15
	if len(number) <= alwaysExact && !strings.ContainsAny(number, "eE") {
		return true
	}
	value, err := strconv.ParseFloat(number, 64)
	if !strings.ContainsAny(number, ".eE") {
		// Beyond this, an integer that happens to survive has neighbours that do not.
		const maxSafeInteger = 1<<53 - 1
		return err == nil && -maxSafeInteger <= value && value <= maxSafeInteger
	}
	return err == nil && significantDigits(number) == significantDigits(strconv.FormatFloat(value, 'e', -1, 64))
}

func significantDigits(number string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}
