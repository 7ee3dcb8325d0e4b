package guest

import (
	"runtime"
	"unsafe"

	"example.com/scrim/sdk/abi"
)

// headroom is how much a call can allocate before the module's memory grows.
// Memory cannot shrink, so the host has to replace an instance that grew.
const headroom = 2 << 20

//go:wasmimport scrim read
//go:noescape
func hostRead(into unsafe.Pointer)

//go:wasmimport scrim write
//go:noescape
func hostWrite(from unsafe.Pointer, length uint32)

//go:wasmexport scrim_call_v1
func call(op, length uint32) uint32 {
	status, reply := Serve(abi.Op(op), pending(length))
	hostWrite(unsafe.Pointer(unsafe.SliceData(reply)), uint32(len(reply)))
	if abi.Op(op) == abi.OpInit {
		runtime.KeepAlive(make([]byte, headroom))
		// Garbage left in the snapshot would be collected again in every call.
		runtime.GC()
	}
	return uint32(status)
}

func pending(length uint32) []byte {
	message := make([]byte, length)
	hostRead(unsafe.Pointer(unsafe.SliceData(message)))
	return message
}
