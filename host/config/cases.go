package config

import "time"

// Cases says how long a case remembers whom its pseudonyms stand for.
type Cases struct {
	Idle time.Duration `yaml:"idle" default:"720h" min:"1m" max:"87600h" doc:"How long a case may go unused before it is closed and its mappings are erased."`
}
