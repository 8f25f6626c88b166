package search

import (
	"math"
	"math/bits"
)

// An entry is a state waiting on a frontier. A state that gets cheaper is pushed
// again, and the search skips the old entry when it comes up.
type entry struct {
	key   float64
	state uint32
	next  uint32 // links the entries of one bucket
}

const (
	entryBytes = 16
	ringSize   = 4096
)

// A Frontier gives back states in order of key, for searches that never push a
// key below the last one popped. Among equal keys the newest comes first, which
// makes A* run down one path and not all that are equally good.
//
// Keys fall into a ring of narrow buckets, so a push is a few stores. A bucket
// usually holds one key. When it holds several, or a key lies beyond the ring, a
// heap keeps the order exact, whatever the range of the prices.
type Frontier struct {
	ties []entry // the keys up to level, as a stack
	heap []entry

	level    float64
	maxSlack float64
	scale    float64 // buckets for each unit of key
	bucket   int     // the one that level is in, before wrapping round the ring

	heads    [ringSize]uint32
	occupied [ringSize / 64]uint64
	nodes    []entry // nodes[0] is the end of every list
	free     uint32
}

// Reset empties the frontier. maxRise is how far above the last key popped a
// pushed key usually goes at most; it affects only speed. Unless whole is set,
// keys that differ by no more than rounding count as equal.
func (f *Frontier) Reset(maxRise float64, whole bool) {
	for i, word := range &f.occupied {
		for ; word != 0; word &= word - 1 {
			f.heads[64*i+bits.TrailingZeros64(word)] = 0
		}
		f.occupied[i] = 0
	}
	f.ties, f.heap, f.nodes, f.free = f.ties[:0], f.heap[:0], append(f.nodes[:0], entry{}), 0
	f.level, f.bucket = -1, -1
	if f.scale = (ringSize - 2) / maxRise; math.IsInf(f.scale, 1) {
		f.scale = 0
	}
	f.maxSlack = math.Inf(1)
	if whole {
		f.maxSlack = 0.25
	}
}

// Bytes returns the memory that the entries take.
func (f *Frontier) Bytes() int64 {
	return entryBytes * int64(cap(f.ties)+cap(f.heap)+cap(f.nodes))
}

// Push adds a state.
func (f *Frontier) Push(key float64, state uint32) {
	if key <= f.level {
		f.ties = append(f.ties, entry{key: key, state: state})
		return
	}
	f.pushLater(key, state)
}

func (f *Frontier) pushLater(key float64, state uint32) {
	bucket := int(key * f.scale)
	if uint(bucket-f.bucket-1) >= ringSize-1 {
		f.pushHeap(entry{key: key, state: state})
		return
	}
	slot := uint(bucket) % ringSize
	e, node := entry{key, state, f.heads[slot]}, f.free
	if node != 0 {
		f.free = f.nodes[node].next
		f.nodes[node] = e
	} else {
		node = uint32(len(f.nodes))
		f.nodes = append(f.nodes, e)
	}
	f.heads[slot] = node
	f.occupied[slot/64] |= 1 << (slot % 64)
}

// Ready reports whether there is a state to pop.
func (f *Frontier) Ready() bool { return len(f.ties) > 0 || f.nextLevel() }

// Pop removes the state with the least key. Ready must have returned true.
func (f *Frontier) Pop() (key float64, state uint32) {
	e := f.ties[len(f.ties)-1]
	f.ties = f.ties[:len(f.ties)-1]
	return e.key, e.state
}

// nextLevel moves the entries with the least key to ties.
func (f *Frontier) nextLevel() bool {
	least := math.Inf(1)
	if len(f.heap) > 0 {
		least = f.heap[0].key
	}
	if bucket, ok := f.nextBucket(); ok && (len(f.heap) == 0 || bucket <= int(least*f.scale)) {
		f.openBucket(bucket, least)
	} else if len(f.heap) > 0 {
		f.bucket = int(least * f.scale)
		f.setLevel(least)
	}
	for len(f.heap) > 0 && f.heap[0].key <= f.level {
		f.ties = append(f.ties, f.popHeap())
	}
	return len(f.ties) > 0
}

func (f *Frontier) setLevel(least float64) {
	// More than the rounding along a straight path across the widest grid, and
	// well inside the promised 1e-9.
	const relativeSlack = 0x1p-33
	f.level = least + min(least*relativeSlack, f.maxSlack)
}

func (f *Frontier) nextBucket() (bucket int, ok bool) {
	for bucket = f.bucket + 1; bucket < f.bucket+ringSize; bucket = bucket | 63 + 1 {
		slot := uint(bucket) % ringSize
		if word := f.occupied[slot/64] >> (slot % 64); word != 0 {
			return bucket + bits.TrailingZeros64(word), true
		}
	}
	return 0, false
}

// openBucket deals a bucket's entries out to ties and the heap.
func (f *Frontier) openBucket(bucket int, least float64) {
	slot := uint(bucket) % ringSize
	head, nodes, found := f.heads[slot], f.nodes, f.ties
	f.bucket, f.heads[slot] = bucket, 0
	f.occupied[slot/64] &^= 1 << (slot % 64)

	last := head
	for node := head; node != 0; node = nodes[node].next {
		found, last = append(found, nodes[node]), node
		if nodes[node].key < least {
			least = nodes[node].key
		}
	}
	nodes[last].next, f.free = f.free, head

	f.setLevel(least)
	f.ties = found[:0]
	for i := range len(found) / 2 { // the list began with the newest
		found[i], found[len(found)-1-i] = found[len(found)-1-i], found[i]
	}
	for _, e := range found {
		if e.key <= f.level {
			f.ties = append(f.ties, e)
		} else {
			f.pushHeap(e)
		}
	}
}

func (f *Frontier) pushHeap(e entry) {
	f.heap = append(f.heap, e)
	siftUp(f.heap, len(f.heap)-1, e)
}

func siftUp(heap []entry, hole int, e entry) {
	for hole > 0 && heap[(hole-1)/2].key > e.key {
		heap[hole] = heap[(hole-1)/2]
		hole = (hole - 1) / 2
	}
	heap[hole] = e
}

func (f *Frontier) popHeap() entry {
	heap := f.heap
	top, size, hole := heap[0], len(heap)-1, 0
	for child := 1; child < size; child = 2*hole + 1 {
		if heap[child+1].key < heap[child].key {
			child++
		}
		heap[hole], hole = heap[child], child
	}
	siftUp(heap, hole, heap[size])
	f.heap = heap[:size]
	return top
}

// fifo is the frontier of a breadth-first search.
type fifo struct {
	current, later []entry
	taken          int
}

func (q *fifo) reset() { *q = fifo{current: q.current[:0], later: q.later[:0]} }

func (q *fifo) bytes() int64 { return entryBytes * int64(cap(q.current)+cap(q.later)) }

func (q *fifo) push(key float64, state uint32) {
	q.later = append(q.later, entry{key: key, state: state})
}

func (q *fifo) ready() bool {
	if q.taken == len(q.current) {
		*q = fifo{current: q.later, later: q.current[:0]}
	}
	return q.taken < len(q.current)
}

func (q *fifo) pop() (key float64, state uint32) {
	q.taken++
	return q.current[q.taken-1].key, q.current[q.taken-1].state
}
