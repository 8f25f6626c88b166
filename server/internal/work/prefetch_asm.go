//go:build amd64 && !purego

package work

import "unsafe"

//go:noescape
func prefetch(first unsafe.Pointer, bytes uintptr)
