package scratch

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Prepare makes folder private, unless it is "" for the system's temporary
// folder, and removes the files that a crash left there.
func Prepare(folder string) error {
	if folder != "" {
		if err := errors.Join(os.MkdirAll(folder, 0o700), os.Chmod(folder, 0o700)); err != nil { //nolint:gosec // a folder needs its x bit
			return fmt.Errorf("making the scratch folder: %w", err)
		}
	}
	folder = cmp.Or(folder, os.TempDir())
	entries, _ := os.ReadDir(folder) // a shared folder may refuse to be listed, and still take files
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		// A file in use has a name only for an instant, or else on Windows, where it cannot be removed.
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && time.Since(info.ModTime()) > time.Second {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // it may be another user's
		}
	}
	return nil
}
