package guest

import (
	"unsafe"

	"example.com/scrim/sdk/abi"
)

//go:wasmimport scrim read
//go:noescape
func hostRead(into unsafe.Pointer)

//go:wasmimport scrim write
//go:noescape
func hostWrite(from unsafe.Pointer, length uint32)

// Only the host calls the export, which linters would take for dead code.
var _ = call

//go:wasmexport scrim_call_v1
func call(op, length uint32) uint32 {
	status, reply := Serve(abi.Op(op), pending(length))
	hostWrite(unsafe.Pointer(unsafe.SliceData(reply)), uint32(len(reply)))
	if abi.Op(op) == abi.OpInit {
		prepareForSnapshot()
	}
	return uint32(status)
}

func pending(length uint32) []byte {
	message := make([]byte, length)
	hostRead(unsafe.Pointer(unsafe.SliceData(message)))
	return message
}
