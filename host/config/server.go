package config

// Server is the server section.
type Server struct{}

func (d *decoder) checkServer(*Config, *node) {}
