// Extism is the customer plugin's lookup as an Extism guest. It moves bytes
// eight at a time, as Extism's own guest kit does.
package main

import (
	"encoding/binary"
	"encoding/json"
)

//go:wasmimport extism:host/env input_length
func inputLength() uint64

//go:wasmimport extism:host/env input_load_u8
func inputLoad8(offset uint64) uint32

//go:wasmimport extism:host/env input_load_u64
func inputLoad64(offset uint64) uint64

//go:wasmimport extism:host/env alloc
func alloc(length uint64) uint64

//go:wasmimport extism:host/env store_u8
func store8(offset uint64, value uint32)

//go:wasmimport extism:host/env store_u64
func store64(offset, value uint64)

//go:wasmimport extism:host/env output_set
func outputSet(offset, length uint64)

type customer struct {
	ID     string `json:"customerId"`
	Name   string `json:"customerName"`
	Email  string `json:"email"`
	Status string `json:"status"`
}

var customers = map[string]customer{
	"123": {"123", "Patrick Murphy", "patrick.murphy@example.invalid", "ACTIVE"},
	"456": {"456", "Aoife Byrne", "aoife.byrne@example.invalid", "DORMANT"},
}

//go:wasmexport fetch
func fetch() uint32 {
	var request struct {
		Entity string `json:"entity"`
		ID     string `json:"id"`
		Limit  int    `json:"limit"`
	}
	if json.Unmarshal(input(), &request) != nil {
		return 1
	}
	var reply struct {
		Records []customer `json:"records"`
	}
	if found, ok := customers[request.ID]; ok {
		reply.Records = append(reply.Records, found)
	}
	encoded, err := json.Marshal(reply)
	if err != nil {
		return 1
	}
	output(encoded)
	return 0
}

func input() []byte {
	length := inputLength()
	data := make([]byte, 0, length)
	for uint64(len(data))+8 <= length {
		data = binary.LittleEndian.AppendUint64(data, inputLoad64(uint64(len(data))))
	}
	for uint64(len(data)) < length {
		data = append(data, byte(inputLoad8(uint64(len(data)))))
	}
	return data
}

func output(data []byte) {
	length := uint64(len(data))
	start, at := alloc(length), uint64(0)
	for ; at+8 <= length; at += 8 {
		store64(start+at, binary.LittleEndian.Uint64(data[at:]))
	}
	for ; at < length; at++ {
		store8(start+at, uint32(data[at]))
	}
	outputSet(start, length)
}

func main() {}
