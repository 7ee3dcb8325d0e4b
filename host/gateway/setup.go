package gateway

import (
	"errors"
	"sync"

	"example.com/scrim/host/access"
	"example.com/scrim/host/correlate"
	"example.com/scrim/host/privacy"
	"example.com/scrim/host/source"
)

// Setup is the part of a Gateway that a reload replaces.
type Setup struct {
	// Sources are in configured order. The Gateway closes them.
	Sources []*source.Source
	Policy  access.Policy
	// View is every caller's, but for its Scope.
	View privacy.View
}

// generation is a Setup in service. A call uses one from start to end.
type generation struct {
	Setup
	entities map[string]*entity
	tools    []Tool

	inUse   sync.RWMutex // read-locked by each call
	retired bool
}

type entity struct {
	sources []*source.Source
	plan    *correlate.Plan
}

func newGeneration(setup Setup) *generation {
	g := &generation{Setup: setup, entities: map[string]*entity{}}
	var types []string
	for _, s := range setup.Sources {
		if g.entities[s.Entity] == nil {
			g.entities[s.Entity] = new(entity)
			types = append(types, s.Entity)
		}
		g.entities[s.Entity].sources = append(g.entities[s.Entity].sources, s)
	}
	for _, e := range g.entities {
		e.plan = correlate.NewPlan(e.sources, setup.View.Region)
	}
	g.tools = describeTools(types)
	return g
}

// enter returns the generation in service, which the caller must leave.
func (g *Gateway) enter() *generation {
	for {
		// The lock is refused only by a generation that has been replaced already.
		if current := g.current.Load(); current.inUse.TryRLock() {
			if !current.retired {
				return current
			}
			current.leave()
		}
	}
}

func (g *generation) leave() { g.inUse.RUnlock() }

// Replace gives new calls the new setup at once, and closes the old one when its calls have ended.
func (g *Gateway) Replace(setup Setup) error {
	old := g.current.Swap(newGeneration(setup))
	old.inUse.Lock()
	old.retired = true
	old.inUse.Unlock()

	var errs []error
	for _, s := range old.Sources {
		errs = append(errs, s.Close())
	}
	return errors.Join(errs...)
}
