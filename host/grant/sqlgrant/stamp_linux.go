package sqlgrant

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

// stampOf takes the time of the inode's last change, which no program can set. Whole seconds are too coarse.
func stampOf(info fs.FileInfo) (_ stamp, known bool) {
	s, ok := info.Sys().(*syscall.Stat_t)
	if !ok || s.Ctim.Nsec == 0 {
		return stamp{}, false
	}
	return stamp{uint64(s.Dev), s.Ino, s.Ctim.Nano()}, true //nolint:unconvert // narrower on some systems
}

// stampsAreCurrent reports whether a file system is known to be local. A remote one caches stamps.
func stampsAreCurrent(path string) bool {
	var system unix.Statfs_t
	if unix.Statfs(path, &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}
