package pathfind

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"example.com/gridpath/server/internal/work"
)

// Batch answers many queries on all cores, and yields their results in order. All are
// checked before any is searched. An error is the last pair that the loop sees, and
// leaving the loop stops the work.
func (m *Map) Batch(ctx context.Context, queries []Query) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		var result Result
		for _, err := range m.BatchInto(ctx, &result, queries) {
			if !yield(result, err) {
				return
			}
			result = Result{}
		}
	}
}

// BatchInto is Batch into one result whose memory is reused. It yields the index of the
// query that the result now answers.
func (m *Map) BatchInto(ctx context.Context, result *Result, queries []Query) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		delivered := 0
		deliver := func(found *Result) bool {
			result.copyFrom(found)
			delivered++
			return yield(delivered-1, nil)
		}
		err := cmp.Or(ValidateBatch(m.outline, queries), m.checkSmoothing(queries), ctx.Err())
		if err == nil {
			err = m.anticipate(ctx, queries)
		}
		if err == nil {
			cores := min(work.HostOf(ctx).Cores(), len(queries))
			err = runCrew(ctx, m, queries, cores, deliver)
			if cores > 1 && errors.Is(err, work.ErrNeverFits) {
				// Searches that do not fit side by side may still fit one at a time.
				err = runCrew(ctx, m, queries[delivered:], 1, deliver)
			}
		}
		if err != nil {
			result.reset()
			yield(delivered, err)
		}
	}
}
