package deployment

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/scrim/host/catalogue"
	"example.com/scrim/host/config"
	"example.com/scrim/host/fault"
	"example.com/scrim/host/field"
	"example.com/scrim/host/grant"
	"example.com/scrim/host/sandbox"
	"example.com/scrim/host/source"
	"example.com/scrim/sdk/abi"
)

// FirstIndex is how long the start waits for a source's files to be indexed.
const FirstIndex = 2 * time.Minute

// StartSources starts the configuration's sources, or none, and reports every fault.
func StartSources(ctx context.Context, c *config.Config, engine *sandbox.Engine) ([]*source.Source, error) {
	modules := newModules(ctx, c, engine)
	defer modules.close()

	sources, errs := make([]*source.Source, len(c.Sources)), make([]error, len(c.Sources))
	var starts errgroup.Group
	starts.SetLimit(runtime.GOMAXPROCS(0))
	for i, configured := range c.Sources {
		starts.Go(func() error {
			sources[i], errs[i] = start(ctx, c, configured, modules)
			return nil
		})
	}
	_ = starts.Wait() // each error is kept in its source's order
	if err := errors.Join(errs...); err != nil {
		for _, started := range sources {
			if started != nil {
				err = errors.Join(err, started.Close())
			}
		}
		return nil, err
	}
	link(c.Sources, sources)
	return sources, nil
}

func start(ctx context.Context, c *config.Config, configured *config.Source, modules *modules) (*source.Source, error) {
	fail := func(key []string, format string, arguments ...any) (*source.Source, error) {
		return nil, c.Errorf(append([]string{"sources", configured.Name}, key...), format, arguments...)
	}
	plugin, err := modules.of(configured)
	switch {
	case errors.Is(err, catalogue.ErrDigest):
		return fail([]string{"sha256"}, "%w", err)
	case err != nil:
		return fail([]string{"plugin"}, "%w", err)
	}
	grants, err := OpenGrants(c, configured, plugin.description)
	if err != nil {
		return nil, err
	}
	pool, err := plugin.Start(ctx, configured.Settings, sandbox.Limits{Instances: configured.Instances, Memory: configured.MemoryMiB << 20})
	if err != nil {
		_ = grants.Close()
		if failure, ok := errors.AsType[*sandbox.Failure](err); ok && failure.Setting != "" {
			return fail(append([]string{"settings"}, strings.Split(failure.Setting, ".")...),
				"%s: the plugin refuses this setting, which is unknown, missing or wrong; see the plugin's documentation", failure.Code)
		}
		return fail([]string{"plugin"}, "the plugin did not start: %s", fault.Explain(err))
	}
	_ = grants.Prepare(ctx, pool, FirstIndex) // a file that cannot be read fails its calls, until it is mended

	return &source.Source{
		Name: configured.Name, Entity: configured.Entity, Tenant: configured.Tenant, Digest: plugin.Digest(),
		Plugin: pool, Grants: grants,
		Fields: configured.Fields.Policy, Timeout: configured.Timeout, Match: configured.Match,
		Spellings: spellings(configured), MaxGuesses: configured.MaxGuesses,
		Breaker:  source.NewBreaker(configured.Breaker.Failures, configured.Breaker.Cooldown),
		Searches: configured.Searches, SearchBreaker: source.NewBreaker(configured.Breaker.Failures, configured.Breaker.Cooldown),
	}, nil
}

// OpenGrants opens a source's grants, if they include all that its plugin wants.
func OpenGrants(c *config.Config, configured *config.Source, plugin abi.Description) (grant.Set, error) {
	at := func(key string) []string { return []string{"sources", configured.Name, key} }
	grants, err := configured.Grants.Open(c.Site())
	if err != nil {
		return nil, c.Errorf(at("grants"), "%w", err)
	}
	for _, name := range plugin.Grants {
		if kind := abi.GrantNamed(name); kind == 0 {
			_ = grants.Close()
			return nil, c.Errorf(at("plugin"), "the plugin wants a kind of grant that this Scrim does not have; upgrade Scrim")
		} else if grants[kind] == nil {
			_ = grants.Close()
			return nil, c.Errorf(at("grants"), "the plugin wants the %s grant; give it under grants", name)
		}
	}
	return grants, nil
}

// spellings returns the column names of a source that reads tables, and nil for
// any other: in JSON, names that differ in case are different fields.
func spellings(s *config.Source) field.Spellings {
	if s.Grants.Files == nil || slices.ContainsFunc(s.Grants.Files, func(name string) bool {
		return strings.Contains(strings.ToLower(filepath.Ext(name)), "json")
	}) {
		return nil
	}
	columns := field.Spellings{}
	columns.AddAll(s.Fields.Policy)
	columns.Add(s.Match)
	columns.Add(s.On.Child)
	return columns
}

// link points sources at the ones that they take a key from or nest under.
func link(configured config.Sources, sources []*source.Source) {
	byName := map[string]*source.Source{}
	for _, s := range sources {
		byName[s.Name] = s
	}
	for i, c := range configured {
		if c.Via != nil {
			sources[i].Via = &source.Via{Source: byName[c.Via.Source], Key: c.Via.Key}
			byName[c.Via.Source].Spellings.Add(c.Via.Key)
		}
		if c.List != "" {
			sources[i].List = &source.List{Name: c.List, Max: c.MaxRecords, Under: byName[c.Under], On: c.On.Child, ParentOn: c.On.Parent}
		}
		if c.Under != "" {
			byName[c.Under].Spellings.Add(c.On.Parent)
		}
	}
}
