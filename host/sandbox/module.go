package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"example.com/scrim/host/fault"
	"example.com/scrim/host/meter"
	"example.com/scrim/host/snapshot"
	"example.com/scrim/sdk/abi"
)

const maxDescription = 1 << 20

// Module is a compiled plugin. It is safe for concurrent use.
type Module struct {
	engine *Engine
	shared *sharedProgram
	closed atomic.Bool
}

// Digest returns the SHA-256 of the module as it was given, in hexadecimal.
func (m *Module) Digest() string { return m.shared.digest }

// Describe asks the plugin what it is. The result is the plugin's own text,
// which must be escaped before it is shown.
func (m *Module) Describe(ctx context.Context) (abi.Description, error) {
	first, reply, err := m.boot(ctx, Call{Op: abi.OpDescribe}, Limits{Output: maxDescription}.withDefaults())
	if err != nil {
		return abi.Description{}, err
	}
	defer first.close()
	var description abi.Description
	if json.Unmarshal([]byte(reply), &description) != nil {
		return abi.Description{}, fmt.Errorf("%w: the plugin's description is not the JSON that the ABI asks for", fault.BadOutput)
	}
	return description, nil
}

// Start initialises the plugin with its settings, a JSON object, and returns a
// pool whose every call starts from the state that this left.
func (m *Module) Start(ctx context.Context, settings []byte, limits Limits) (*Pool, error) {
	if len(settings) == 0 {
		settings = []byte("{}")
	}
	limits = limits.withDefaults()
	first, _, err := m.boot(ctx, Call{Op: abi.OpInit, Request: settings}, limits)
	if err != nil {
		return nil, err
	}
	defer first.close()
	origin, err := first.capture(m.engine.restore)
	if err != nil {
		return nil, err
	}
	if _, err := m.engine.retain(m.Digest()); err != nil {
		return nil, errors.Join(err, origin.memory.Close())
	}
	return newPool(&Module{engine: m.engine, shared: m.shared}, origin, settings, limits), nil
}

// Close gives up the module. Its pools go on working until they are closed.
func (m *Module) Close() error {
	if m.closed.Swap(true) {
		return nil
	}
	return m.engine.release(m.shared)
}

// boot makes an instance from the module alone, and runs its start functions
// and then one call, all under one deadline.
func (m *Module) boot(ctx context.Context, call Call, limits Limits) (*instance, string, error) {
	if m.closed.Load() {
		return nil, "", errClosed
	}
	p := m.shared.program
	if pages := p.compiled.ExportedMemories()[memoryExport].Min(); int64(pages)*wasmPage > int64(limits.Memory) {
		return nil, "", badModule("the module starts with %d KiB of memory and the limit is %d KiB", int64(pages)*wasmPage>>10, limits.Memory>>10)
	}
	blank, err := snapshot.Take(nil, m.engine.restore)
	if err != nil {
		return nil, "", err
	}
	first, err := p.instantiate(&state{memory: blank}, limits.Memory)
	if err != nil {
		return nil, "", err
	}
	for _, segment := range p.data {
		if !first.module.Memory().Write(segment.Offset, segment.Bytes) {
			first.close()
			return nil, "", badModule("a data segment lies outside the module's memory")
		}
	}
	reply, err := first.run(ctx, &session{Call: call, limits: limits}, meter.StartFunc, initializeExport)
	if err == nil && first.spoilt { // the deadline came as the call ended
		err = fault.TimedOut
	}
	if err != nil {
		first.close()
		return nil, "", err
	}
	return first, reply, nil
}
