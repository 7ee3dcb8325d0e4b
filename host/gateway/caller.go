package gateway

import (
	"crypto/rand"
	"slices"
)

// Capability is something that a role may do.
type Capability string

// The capabilities.
const (
	GetEntityContext     Capability = "GET_ENTITY_CONTEXT"
	CompareEntitySources Capability = "COMPARE_ENTITY_SOURCES"
	LookupByID           Capability = "LOOKUP_BY_ID"
)

// Caller is who is asking, and why. It comes from the server's side, never from a tool's arguments.
type Caller struct {
	Principal, Tenant, Purpose, Case string
	Capabilities                     []Capability
}

// Development returns the one caller of stdio, in a new case.
func Development() Caller {
	return Caller{
		Principal:    "stdio-development",
		Tenant:       "default",
		Purpose:      "demonstration",
		Case:         "CASE-" + rand.Text(),
		Capabilities: []Capability{GetEntityContext, CompareEntitySources, LookupByID},
	}
}

func (c *Caller) can(capability Capability) bool { return slices.Contains(c.Capabilities, capability) }
