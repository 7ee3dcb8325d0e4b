package config

// Cases is the cases section.
type Cases struct{}

func (d *decoder) checkCases(*Config, *node) {}
