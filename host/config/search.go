package config

// Searches is a source's named searches.
type Searches struct{}
