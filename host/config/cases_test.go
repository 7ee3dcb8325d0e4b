package config

import (
	"testing"
	"time"
)

func TestIdleTime(t *testing.T) {
	const refused = 0
	for text, want := range map[string]time.Duration{
		"": 720 * time.Hour, "cases: {idle: 90m}": 90 * time.Minute, "cases: {idle: 0s}": refused, "cases: {idle: 30}": refused,
	} {
		if c, err := loadAuth(t, minimal+text); (err != nil) != (want == refused) || err == nil && c.Cases.Idle != want {
			t.Errorf("%q: error %v, want %v", text, err, want)
		}
	}
}
