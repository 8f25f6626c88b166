// Package work lets long computations answer to a caller's limits on time and
// memory without knowing where those limits come from.
package work

// A Meter governs one goroutine's share of a call.
type Meter interface {
	// Reserve comes before any allocation that grows with the input. What is
	// still reserved when the call ends is released by the meter's owner.
	Reserve(bytes int64) error
	// Release gives back reserved memory before the call ends.
	Release(bytes int64)
	// Check comes about once a millisecond. It may pause to let other calls run,
	// and fails once the work should stop.
	Check() error
}
