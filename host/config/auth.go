package config

// Auth is the auth section.
type Auth struct{}

func (d *decoder) checkAuth(*Config, *node) {}
