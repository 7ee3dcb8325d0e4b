//go:build !linux

package sqlgrant

import "io/fs"

// Other systems may stamp a file some time after it is written.

func stampOf(fs.FileInfo) (_ stamp, known bool) { return stamp{}, false }

func stampsAreCurrent(string) bool { return false }
