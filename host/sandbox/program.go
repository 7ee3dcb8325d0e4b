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
	imports  []string
	// initial is the memory before any code has run.
	initial     snapshot.Image
	initialSize int64
	origins     origins
}

func (e *Engine) compile(ctx context.Context, wasm []byte) (*program, error) {
	large := len(wasm) >= largeModule
	p, code, err := e.prepare(wasm, large)
	if err != nil {
		return nil, err
	}
	if err := e.load(ctx, p, code); err != nil {
		return nil, errors.Join(err, p.initial.Close())
	}
	if err := p.link(ctx); err != nil {
		return nil, errors.Join(err, p.close())
	}
	if large {
		go debug.FreeOSMemory()
	}
	return p, nil
}

// prepare meters wasm, and returns a program that lacks only the code to load.
// Large modules take turns, so that each reuses the room of the last one's garbage.
func (e *Engine) prepare(wasm []byte, large bool) (*program, []byte, error) {
	if large {
		e.preparing.Lock()
		defer e.preparing.Unlock()
		defer runtime.GC()
	}
	metered, err := meter.Rewrite(wasm)
	if err != nil {
		return nil, nil, badModule("%w", err)
	}
	p := &program{globals: metered.Globals, initialSize: int64(metered.Pages) * wasmPage}
	p.origins.shared = map[originKey]*origin{}
	p.initial, err = initialMemory(p.initialSize, metered.Data, e.restore)
	return p, metered.Wasm, err
}

// load gives p its code. Large modules that are not in the cache take turns:
// each keeps several cores busy, and needs some thirty times its size meanwhile.
func (e *Engine) load(ctx context.Context, p *program, wasm []byte) error {
	key, load := digestOf(wasm), func(dir string) error { return p.load(ctx, wasm, dir) }
	if e.cache.read(key, load) {
		return nil
	}
	if len(wasm) >= largeModule {
		select {
		case e.compiler <- struct{}{}:
			defer func() { debug.FreeOSMemory(); <-e.compiler }()
		case <-ctx.Done():
			return interruption(ctx)
		}
	}
	return e.cache.fill(key, load)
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
