package filegrant

import (
	"context"

	"example.com/scrim/host/fault"
	"example.com/scrim/host/grant"
)

type files struct {
	names Config
	site  grant.Site
}

func newGrant(names Config, site grant.Site) *files { return &files{names, site} }

func (f *files) Use(context.Context, grant.Call, []byte) ([]byte, error) { return nil, fault.NotGranted }
func (f *files) Probe(context.Context) error                             { return f.names.Check(f.site) }
func (f *files) Close() error                                            { return nil }
