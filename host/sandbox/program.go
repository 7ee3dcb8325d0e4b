package sandbox

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"example.com/scrim/host/meter"
	"example.com/scrim/host/snapshot"
)

const (
	// Loading a module of this size leaves tens of megabytes of garbage, which an
	// idle server would hold for minutes.
	largeModule = 1 << 20

	maxInitialMemory = 128 << 20
)

// program is a metered module's native code. Each has a runtime of its own, so
// that it has its own folder in the cache and leaves nothing when closed.
type program struct {
	runtime  wazero.Runtime
	cache    wazero.CompilationCache
	compiled wazero.CompiledModule
	globals  []string
	// initial is the memory before any code has run.
	initial snapshot.Image
}

func (e *Engine) compile(ctx context.Context, wasm []byte) (*program, error) {
	metered, err := meter.Rewrite(wasm)
	if err != nil {
		return nil, badModule("%w", err)
	}
	p := &program{globals: metered.Globals}
	if err := e.cache.use(digestOf(metered.Wasm), func(dir string) error { return p.load(ctx, metered.Wasm, dir) }); err != nil {
		return nil, err
	}
	if err = p.link(ctx); err == nil {
		p.initial, err = initialMemory(p.initialSize(), metered.Data, e.restore)
	}
	if err != nil {
		return nil, errors.Join(err, p.unload())
	}
	if len(wasm) >= largeModule {
		go debug.FreeOSMemory()
	}
	return p, nil
}

func (p *program) initialSize() int64 {
	return int64(p.compiled.ExportedMemories()[memoryExport].Min()) * wasmPage
}

func initialMemory(size int64, data []meter.Segment, mode snapshot.Mode) (snapshot.Image, error) {
	if size > maxInitialMemory {
		return nil, badModule("the module starts with more than %d MiB of memory", maxInitialMemory>>20)
	}
	content := make([]byte, size)
	for _, segment := range data {
		if int64(segment.Offset)+int64(len(segment.Bytes)) > size {
			return nil, badModule("a data segment lies outside the module's memory")
		}
		copy(content[segment.Offset:], segment.Bytes)
	}
	return snapshot.Take(content, mode)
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
	return errors.Join(err, p.unload())
}

func (p *program) close() error { return errors.Join(p.unload(), p.initial.Close()) }

func (p *program) unload() error {
	ctx := context.Background()
	return errors.Join(p.runtime.Close(ctx), p.cache.Close(ctx))
}
