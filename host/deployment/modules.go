package deployment

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"example.com/scrim/host/config"
	"example.com/scrim/host/fault"
	"example.com/scrim/host/meter"
	"example.com/scrim/host/sandbox"
	"example.com/scrim/plugins"
	"example.com/scrim/sdk/abi"
)

var errDigest = errors.New("the plugin's digest is not the pinned one; if the change is meant, review the plugin and pin it again")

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
	wasm, err := read(s)
	if err != nil {
		return module{}, err
	}
	// Nothing of a module is parsed until it is known to be the pinned one.
	if s.SHA256 != "" {
		if sum := sha256.Sum256(wasm); hex.EncodeToString(sum[:]) != s.SHA256 {
			return module{}, errDigest
		}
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

func read(s *config.Source) ([]byte, error) {
	if s.Bundled {
		return plugins.Bundled(s.Plugin)
	}
	file, err := os.Open(s.Plugin)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, meter.MaxSize+1)) // one byte more is enough to be refused
}

// close gives up the modules. Started pools keep their code.
func (m *modules) close() {
	for _, compiled := range m.loaded {
		_ = compiled.Close()
	}
}
