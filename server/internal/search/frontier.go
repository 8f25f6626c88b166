package search

import (
	"math"
	"math/bits"
	"sync"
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
	level      float64 // keys up to this are tied for first place
	maxSlack   float64
	scale      float64 // buckets for each unit of key
	nextBucket int     // the one after that of level, before wrapping round the ring

	// Entries are linked into lists of nodes, newest first. Node 0 ends a list.
	nodes []entry
	// strays have no bucket, and are bound for the heap. Nodes from unused on are in no list.
	ties, strays, free, unused uint32
	heap                       []entry
	occupied                   [ringSize / 64]uint64
	ring                       [ringSize]uint32
}

var spareFrontiers = sync.Pool{New: func() any { return new(Frontier) }}

// NewFrontier returns a frontier, perhaps a recycled one. Reset it before use.
func NewFrontier() *Frontier { return spareFrontiers.Get().(*Frontier) }

// Recycle ends the use of a frontier.
func (f *Frontier) Recycle() {
	const worthKeeping = 256 << 10
	if f.Bytes() < worthKeeping {
		spareFrontiers.Put(f)
	}
}

// Reset empties the frontier. maxRise is how far above the last key popped a
// pushed key usually goes at most; it affects only speed. Keys count as equal
// if they differ by no more than rounding, and by no more than maxSlack.
func (f *Frontier) Reset(maxRise, maxSlack float64) {
	for i, word := range &f.occupied {
		for ; word != 0; word &= word - 1 {
			f.ring[64*i+bits.TrailingZeros64(word)] = 0
		}
		f.occupied[i] = 0
	}
	f.ties, f.strays, f.free, f.unused = 0, 0, 0, 1
	f.heap, f.level, f.nextBucket = f.heap[:0], -1, 0
	if f.scale = (ringSize - 2) / maxRise; math.IsInf(f.scale, 1) {
		f.scale = 0
	}
	f.maxSlack = maxSlack
}

// Bytes returns the memory that the entries take.
func (f *Frontier) Bytes() int64 { return entryBytes * int64(cap(f.heap)+cap(f.nodes)) }

// Push adds a state.
func (f *Frontier) Push(key float64, state uint32) {
	f.makeRoom(1)
	f.link(f.listFor(key), key, state)
}

// The three parts of Push are each small enough to inline into a hot loop.

func (f *Frontier) makeRoom(pushes int) {
	if int(f.unused)+pushes > len(f.nodes) {
		f.grow()
	}
}

//go:noinline
func (f *Frontier) grow() { f.nodes = append(f.nodes, make([]entry, len(f.nodes)+64)...) }

func (f *Frontier) listFor(key float64) *uint32 {
	if key <= f.level {
		return &f.ties
	}
	bucket := uint(int(key * f.scale))
	if bucket-uint(f.nextBucket) >= ringSize-1 {
		return &f.strays
	}
	f.occupied[bucket%ringSize/64] |= 1 << (bucket % 64)
	return &f.ring[bucket%ringSize]
}

func (f *Frontier) link(list *uint32, key float64, state uint32) {
	node := f.free
	if node == 0 {
		node = f.unused
		f.unused++
	} else {
		f.free = f.nodes[node].next
	}
	f.nodes[node] = entry{key, state, *list}
	*list = node
}

// Ready reports whether there is a state to pop.
func (f *Frontier) Ready() bool { return f.ties != 0 || f.nextLevel() }

// Pop removes the state with the least key. Ready must have returned true.
func (f *Frontier) Pop() (key float64, state uint32) {
	node := f.ties
	e := &f.nodes[node]
	f.ties, e.next, f.free = e.next, f.free, node
	return e.key, e.state
}

func (f *Frontier) peek() (state uint32) { return f.nodes[f.ties].state }

// nextLevel makes ties of the entries with the least key.
func (f *Frontier) nextLevel() bool {
	for f.strays != 0 {
		f.moveToHeap(&f.strays)
	}
	least := math.Inf(1)
	if len(f.heap) > 0 {
		least = f.heap[0].key
	}
	if bucket, ok := f.firstOccupied(); ok && (len(f.heap) == 0 || bucket <= int(least*f.scale)) {
		f.openBucket(bucket, least)
	} else if len(f.heap) > 0 {
		f.nextBucket = int(least*f.scale) + 1
		f.setLevel(least)
	}
	for len(f.heap) > 0 && f.heap[0].key <= f.level {
		e := f.popHeap()
		f.Push(e.key, e.state)
	}
	return f.ties != 0
}

func (f *Frontier) setLevel(least float64) {
	// More than the rounding along a straight path across the widest grid, and
	// well inside the promised 1e-9.
	slack := least * 0x1p-33
	if slack > f.maxSlack {
		slack = f.maxSlack
	}
	f.level = least + slack
}

func (f *Frontier) firstOccupied() (bucket int, ok bool) {
	for bucket = f.nextBucket; bucket < f.nextBucket+ringSize-1; bucket = (bucket | 63) + 1 {
		slot := uint(bucket) % ringSize
		if word := f.occupied[slot/64] >> (slot % 64); word != 0 {
			return bucket + bits.TrailingZeros64(word), true
		}
	}
	return 0, false
}

// openBucket makes ties of a bucket's entries, but for those above the new level,
// which go to the heap.
func (f *Frontier) openBucket(bucket int, leastInHeap float64) {
	slot := uint(bucket) % ringSize
	f.nextBucket, f.ties, f.ring[slot] = bucket+1, f.ring[slot], 0
	f.occupied[slot/64] &^= 1 << (slot % 64)

	// Keys are never negative, so their bits compare as they do, and without branches.
	nodes, least, most := f.nodes, math.Float64bits(leastInHeap), uint64(0)
	for node := f.ties; node != 0; node = nodes[node].next {
		key := math.Float64bits(nodes[node].key)
		least, most = min(least, key), max(most, key)
	}
	if f.setLevel(math.Float64frombits(least)); math.Float64frombits(most) <= f.level {
		return
	}
	for link := &f.ties; *link != 0; {
		if e := &nodes[*link]; e.key <= f.level {
			link = &e.next
		} else {
			f.moveToHeap(link)
		}
	}
}

// moveToHeap moves the entry that a link points at.
func (f *Frontier) moveToHeap(link *uint32) {
	e := &f.nodes[*link]
	f.heap = append(f.heap, *e)
	siftUp(f.heap, len(f.heap)-1, *e)
	*link, e.next, f.free = e.next, f.free, *link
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
