//go:build !unix

package dbtest

import "os/exec"

func startUnprivileged(cmd *exec.Cmd) error { return cmd.Start() }
