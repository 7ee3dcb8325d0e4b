package config

// Audit is the audit section.
type Audit struct{}

func (d *decoder) checkAudit(*Config, *node) {}
