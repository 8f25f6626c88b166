package fair

import (
	"context"

	"example.com/gridpath/server/internal/work"
)

// Cores implements [work.Host].
func (m *Meter) Cores() int { return m.job.Cores() }

// Lend implements [work.Host]. The job must have been admitted.
func (m *Meter) Lend(ctx context.Context, job func(work.Host) error) error {
	fork := m.Fork(ctx)
	defer fork.Close()
	return job(fork)
}
