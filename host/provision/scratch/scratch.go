// Package scratch makes the private temporary files of a build.
package scratch

import (
	"errors"
	"fmt"
	"os"
)

const prefix = "scrim-scratch-"

// File is a temporary file that only its owner can read. Where the system
// allows, it has no name, so that not even a crash leaves it behind.
type File struct {
	*os.File
	named bool
}

// Create makes a file in folder, or in the system's temporary folder if that is "".
func Create(folder string) (*File, error) {
	file, err := os.CreateTemp(folder, prefix)
	if err != nil {
		return nil, fmt.Errorf("making a scratch file: %w", err)
	}
	return &File{File: file, named: os.Remove(file.Name()) != nil}, nil
}

// Close discards the file.
func (f *File) Close() error {
	err := f.File.Close()
	if f.named {
		err = errors.Join(err, os.Remove(f.Name()))
	}
	return err
}
