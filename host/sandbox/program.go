package sandbox

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"example.com/scrim/host/meter"
)

// Compiling a module of this size leaves tens of megabytes of garbage, which an
// idle server would hold for minutes.
const largeModule = 1 << 20

// program is a metered module's native code. Each has a runtime of its own, so
// that it has its own folder in the cache and leaves nothing when closed.
type program struct {
	runtime  wazero.Runtime
	cache    wazero.CompilationCache
	compiled wazero.CompiledModule
	globals  []string
	data     []meter.Segment
}

func compile(ctx context.Context, wasm []byte, cache diskCache) (*program, error) {
	metered, err := meter.Rewrite(wasm)
	if err != nil {
		return nil, badModule("%w", err)
	}
	p := &program{globals: metered.Globals, data: metered.Data}
	hit, err := cache.use(digestOf(metered.Wasm), func(dir string) error { return p.load(ctx, metered.Wasm, dir) })
	if err != nil {
		return nil, err
	}
	if err := p.link(ctx); err != nil {
		return nil, errors.Join(err, p.close())
	}
	if !hit && len(wasm) >= largeModule {
		go debug.FreeOSMemory()
	}
	return p, nil
}

// load compiles wasm, or reads its code from dir. An empty dir is no cache.
func (p *program) load(ctx context.Context, wasm []byte, dir string) (err error) {
	p.cache = wazero.NewCompilationCache()
	if dir != "" {
		if p.cache, err = wazero.NewCompilationCacheWithDir(dir); err != nil {
			return err
		}
	}
	p.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(p.cache).WithDebugInfoEnabled(false))
	p.compiled, err = p.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, min(runtime.GOMAXPROCS(0), 4)), wasm)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		err = interruption(ctx)
	default: // wazero's message can quote the module's names
		err = badModule("the module is not valid WebAssembly 2.0")
	}
	return errors.Join(err, p.close())
}

func (p *program) close() error {
	ctx := context.Background()
	return errors.Join(p.runtime.Close(ctx), p.cache.Close(ctx))
}
