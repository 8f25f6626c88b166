package store

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// A lockMode is a kind of lock. A lock ends when its file is closed, or its process dies.
type lockMode uint32

const shared, exclusive lockMode = 0, windows.LOCKFILE_EXCLUSIVE_LOCK

// lockedByte is far past the end of the file, because Windows lets nobody read a locked one.
func lockedByte() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: 1} }

func tryLock(file *os.File, mode lockMode) (locked bool, _ error) {
	err := windows.LockFileEx(windows.Handle(file.Fd()), uint32(mode)|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, lockedByte())
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, os.NewSyscallError("LockFileEx", err)
}

func unlock(file *os.File) error {
	return os.NewSyscallError("UnlockFileEx", windows.UnlockFileEx(windows.Handle(file.Fd()), 0, 1, 0, lockedByte()))
}
