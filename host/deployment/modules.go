package deployment

import (
	"context"
	"fmt"
	"sync"

	"example.com/scrim/host/catalogue"
	"example.com/scrim/host/config"
	"example.com/scrim/host/fault"
	"example.com/scrim/host/sandbox"
	"example.com/scrim/sdk/abi"
)

// modules reads, compiles and describes each plugin once, however many sources use it.
type modules struct {
	load map[pinned]func() (module, error)

	mu     sync.Mutex
	loaded []*sandbox.Module
}

type pinned struct{ plugin, sha256 string }

type module struct {
	*sandbox.Module
	description abi.Description
}

func newModules(ctx context.Context, c *config.Config, engine *sandbox.Engine) *modules {
	m := &modules{load: map[pinned]func() (module, error){}}
	for _, s := range c.Sources {
		m.load[pinned{s.Plugin, s.SHA256}] = sync.OnceValues(func() (module, error) { return m.compile(ctx, engine, s) })
	}
	return m
}

func (m *modules) of(s *config.Source) (module, error) { return m.load[pinned{s.Plugin, s.SHA256}]() }

func (m *modules) compile(ctx context.Context, engine *sandbox.Engine, s *config.Source) (module, error) {
	// Nothing of a module is parsed until it is known to be the pinned one.
	wasm, err := catalogue.ReadPinned(ctx, s.Plugin, s.SHA256)
	if err != nil {
		return module{}, err
	}
	compiled, err := engine.Compile(ctx, wasm)
	if err != nil {
		return module{}, err
	}
	m.mu.Lock()
	m.loaded = append(m.loaded, compiled)
	m.mu.Unlock()

	description, err := compiled.Describe(ctx)
	if err != nil {
		return module{}, fmt.Errorf("the plugin did not describe itself: %s", fault.Explain(err))
	}
	return module{compiled, description}, nil
}

// close gives up the modules. Started pools keep their code.
func (m *modules) close() {
	for _, compiled := range m.loaded {
		_ = compiled.Close()
	}
}
