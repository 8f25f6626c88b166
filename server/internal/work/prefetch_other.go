//go:build !amd64 || purego

package work

import "unsafe"

func prefetch(unsafe.Pointer, uintptr) {}
