//go:build unix

package store

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// A lockMode is a kind of advisory lock. A lock ends when its file is closed, or its process dies.
type lockMode int

const shared, exclusive lockMode = unix.LOCK_SH, unix.LOCK_EX

func tryLock(file *os.File, mode lockMode) (locked bool, _ error) {
	err := unix.Flock(int(file.Fd()), int(mode)|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) {
		return false, nil
	}
	return err == nil, os.NewSyscallError("flock", err)
}

func unlock(file *os.File) error {
	return os.NewSyscallError("flock", unix.Flock(int(file.Fd()), unix.LOCK_UN))
}
