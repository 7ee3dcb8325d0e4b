package config

import (
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// Audit says how the audit trail is kept.
type Audit struct {
	Sync Sync `yaml:"sync" default:"disk" doc:"disk flushes a record before its reply. os flushes it within a second, so a power cut can lose that second."`
	// Retention is zero if records are kept for ever.
	Retention time.Duration `yaml:"retention" min:"1h" max:"876000h" doc:"How long a record is kept, such as 8760h for a year. By default, for ever."`
}

// Sync says how far a commit has gone when it returns.
type Sync string

// The choices of Sync.
const (
	SyncDisk Sync = "disk"
	SyncOS   Sync = "os"
)

func (s *Sync) form() form                 { return choice[Sync]{s, "choice", []Sync{SyncDisk, SyncOS}} }
func (s *Sync) decode(d *decoder, n *node) { s.form().decode(d, n) }
func (s *Sync) schema() *jsonschema.Schema { return s.form().schema() }
