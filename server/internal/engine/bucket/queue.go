// Package bucket has the queues that searches keep their frontiers in. The ordered
// one is after Dial (Shortest-Path Forest with Topological Ordering, 1969).
package bucket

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
	// UnitRise is the maxRise that gives each whole number a bucket of its own.
	UnitRise = ringSize - 2
)

// A Queue gives back states in order of key, for searches that never push a
// key below the last one popped. Among equal keys the newest comes first, which
// makes A* run down one path and not all that are equally good.
//
// Keys fall into a ring of narrow buckets, so a push is a few stores. A bucket
// usually holds one key. When it holds several, or a key lies beyond the ring, a
// heap keeps the order exact, whatever the range of the prices.
type Queue struct {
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

var spareQueues = sync.Pool{New: func() any { return new(Queue) }}

// NewQueue returns a queue, perhaps a recycled one. Reset it before use.
func NewQueue() *Queue { return spareQueues.Get().(*Queue) }

// Recycle ends the use of a queue.
func (q *Queue) Recycle() {
	const worthKeeping = 256 << 10
	if q.Bytes() < worthKeeping {
		spareQueues.Put(q)
	}
}

// Reset empties the queue. maxRise is how far above the last key popped a
// pushed key usually goes at most; it affects only speed. Keys count as equal
// if they differ by no more than rounding, and by no more than maxSlack.
func (q *Queue) Reset(maxRise, maxSlack float64) {
	for i, word := range &q.occupied {
		for ; word != 0; word &= word - 1 {
			q.ring[64*i+bits.TrailingZeros64(word)] = 0
		}
		q.occupied[i] = 0
	}
	q.ties, q.strays, q.free, q.unused = 0, 0, 0, 1
	q.heap, q.level, q.nextBucket = q.heap[:0], -1, 0
	q.scale = UnitRise / maxRise
	if math.IsInf(q.scale, 1) {
		q.scale = 0
	}
	q.maxSlack = maxSlack
}

// Bytes returns the memory that the entries take.
func (q *Queue) Bytes() int64 { return entryBytes * int64(cap(q.heap)+cap(q.nodes)) }

// Push adds a state. Its three parts are each small enough to inline into a hot loop.
func (q *Queue) Push(key float64, state uint32) {
	q.MakeRoom(1)
	q.Link(q.ListFor(key), key, state)
}

// MakeRoom comes before that many calls of Link.
func (q *Queue) MakeRoom(pushes int) {
	if int(q.unused)+pushes > len(q.nodes) {
		q.grow(pushes)
	}
}

//go:noinline
func (q *Queue) grow(pushes int) { q.nodes = append(q.nodes, make([]entry, len(q.nodes)+pushes+64)...) }

// ListFor returns the list that a key belongs on, and expects a Link to it.
func (q *Queue) ListFor(key float64) *uint32 {
	if key <= q.level {
		return &q.ties
	}
	bucket := uint(int(key * q.scale))
	if bucket-uint(q.nextBucket) >= ringSize-1 {
		return &q.strays
	}
	q.occupied[bucket%ringSize/64] |= 1 << (bucket % 64)
	return &q.ring[bucket%ringSize]
}

// Link puts a state on its list.
func (q *Queue) Link(list *uint32, key float64, state uint32) {
	node := q.free
	if node == 0 {
		node = q.unused
		q.unused++
	} else {
		q.free = q.nodes[node].next
	}
	q.nodes[node] = entry{key, state, *list}
	*list = node
}

// Ready reports whether there is a state to pop.
func (q *Queue) Ready() bool { return q.ties != 0 || q.nextLevel() }

// Pop removes the state with the least key. Ready must have returned true.
func (q *Queue) Pop() (key float64, state uint32) {
	node := q.ties
	e := &q.nodes[node]
	q.ties, e.next, q.free = e.next, q.free, node
	return e.key, e.state
}

// Peek returns the state that Pop would.
func (q *Queue) Peek() (state uint32) { return q.nodes[q.ties].state }

// HasTies reports whether the next key is as low as the last one popped.
func (q *Queue) HasTies() bool { return q.ties != 0 }

// Level returns the highest key that ties with the last one popped.
func (q *Queue) Level() float64 { return q.level }

// nextLevel makes ties of the entries with the least key.
func (q *Queue) nextLevel() bool {
	for q.strays != 0 {
		q.moveToHeap(&q.strays)
	}
	least := math.Inf(1)
	if len(q.heap) > 0 {
		least = q.heap[0].key
	}
	if bucket, ok := q.firstOccupied(); ok && (len(q.heap) == 0 || bucket <= int(least*q.scale)) {
		q.openBucket(bucket, least)
	} else if len(q.heap) > 0 {
		q.nextBucket = int(least*q.scale) + 1
		q.setLevel(least)
	}
	for len(q.heap) > 0 && q.heap[0].key <= q.level {
		e := q.popHeap()
		q.Push(e.key, e.state)
	}
	return q.ties != 0
}

func (q *Queue) setLevel(least float64) {
	// More than the rounding along a straight path across the widest grid, and
	// well inside the promised 1e-9.
	slack := least * 0x1p-33
	if slack > q.maxSlack {
		slack = q.maxSlack
	}
	q.level = least + slack
}

func (q *Queue) firstOccupied() (bucket int, ok bool) {
	for bucket = q.nextBucket; bucket < q.nextBucket+ringSize-1; bucket = (bucket | 63) + 1 {
		slot := uint(bucket) % ringSize
		if word := q.occupied[slot/64] >> (slot % 64); word != 0 {
			return bucket + bits.TrailingZeros64(word), true
		}
	}
	return 0, false
}

// openBucket makes ties of a bucket's entries, but for those above the new level,
// which go to the heap.
func (q *Queue) openBucket(bucket int, leastInHeap float64) {
	slot := uint(bucket) % ringSize
	q.nextBucket, q.ties, q.ring[slot] = bucket+1, q.ring[slot], 0
	q.occupied[slot/64] &^= 1 << (slot % 64)

	// Keys are never negative, so their bits compare as they do, and without branches.
	nodes, least, most := q.nodes, math.Float64bits(leastInHeap), uint64(0)
	for node := q.ties; node != 0; node = nodes[node].next {
		key := math.Float64bits(nodes[node].key)
		least, most = min(least, key), max(most, key)
	}
	q.setLevel(math.Float64frombits(least))
	if math.Float64frombits(most) <= q.level {
		return
	}
	for link := &q.ties; *link != 0; {
		if e := &nodes[*link]; e.key <= q.level {
			link = &e.next
		} else {
			q.moveToHeap(link)
		}
	}
}

// moveToHeap moves the entry that a link points at.
func (q *Queue) moveToHeap(link *uint32) {
	e := &q.nodes[*link]
	q.heap = append(q.heap, *e)
	siftUp(q.heap, len(q.heap)-1, *e)
	*link, e.next, q.free = e.next, q.free, *link
}

func siftUp(heap []entry, hole int, e entry) {
	for hole > 0 && heap[(hole-1)/2].key > e.key {
		heap[hole] = heap[(hole-1)/2]
		hole = (hole - 1) / 2
	}
	heap[hole] = e
}

func (q *Queue) popHeap() entry {
	heap := q.heap
	top, size, hole := heap[0], len(heap)-1, 0
	for child := 1; child < size; child = 2*hole + 1 {
		if heap[child+1].key < heap[child].key {
			child++
		}
		heap[hole], hole = heap[child], child
	}
	siftUp(heap, hole, heap[size])
	q.heap = heap[:size]
	return top
}
