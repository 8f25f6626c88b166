package bucket

// A FIFO gives back states in the order that they came.
type FIFO struct {
	current, later []entry
	taken          int
}

// Reset empties the queue.
func (q *FIFO) Reset() { *q = FIFO{current: q.current[:0], later: q.later[:0]} }

// Bytes returns the memory that the entries take.
func (q *FIFO) Bytes() int64 { return entryBytes * int64(cap(q.current)+cap(q.later)) }

// Push adds a state.
func (q *FIFO) Push(key float64, state uint32) {
	q.later = append(q.later, entry{key: key, state: state})
}

// Ready reports whether there is a state to pop.
func (q *FIFO) Ready() bool {
	if q.taken == len(q.current) {
		*q = FIFO{current: q.later, later: q.current[:0]}
	}
	return q.taken < len(q.current)
}

// Pop removes the oldest state. Ready must have returned true.
func (q *FIFO) Pop() (key float64, state uint32) {
	q.taken++
	return q.current[q.taken-1].key, q.current[q.taken-1].state
}
