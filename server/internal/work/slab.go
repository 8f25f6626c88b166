package work

import "unsafe"

// A Slab hands out slices that are made together and kept together. Packing them onto huge
// pages spares a search through a large index a quarter of its time, which went on
// translating addresses.
type Slab[T any] struct {
	free []T
	used int
}

// Make returns a slice of zeros.
func (s *Slab[T]) Make(length int) []T {
	if len(s.free) < length {
		const mostBytes = 16 << 20
		size := int(unsafe.Sizeof(*new(T)))
		s.free = make([]T, max(length, min(s.used/2, mostBytes/size)))
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s.free[0])), size*len(s.free)))
	}
	made := s.free[:length:length]
	s.free, s.used = s.free[length:], s.used+length
	return made
}

// Clone returns a copy of a slice.
func (s *Slab[T]) Clone(from []T) []T { return append(s.Make(len(from))[:0], from...) }
