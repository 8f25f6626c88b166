package work

import "unsafe"

// Prefetch asks for a slice's memory, and goes on without waiting for it.
func Prefetch[T any](slice []T) {
	prefetch(unsafe.Pointer(unsafe.SliceData(slice)), uintptr(len(slice))*unsafe.Sizeof(*new(T)))
}
