package grid

// DisjointSets is a union-find forest, in which a parent always has a lower number.
type DisjointSets []uint32

// NewDisjointSets puts each of some numbers in a set of its own.
func NewDisjointSets(count int) DisjointSets {
	sets := make(DisjointSets, count)
	for i := range sets {
		sets[i] = uint32(i)
	}
	return sets
}

// Root returns the lowest number in a set.
func (s DisjointSets) Root(i uint32) uint32 {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

// Join makes one set of two.
func (s DisjointSets) Join(a, b uint32) {
	a, b = s.Root(a), s.Root(b)
	s[max(a, b)] = min(a, b)
}
