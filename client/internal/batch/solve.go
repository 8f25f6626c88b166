package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/job"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// Solve passes each result to use, in order. It makes as many calls as the
// server's limits need.
func (l *List) Solve(ctx context.Context, j *job.Job, options *pb.Options, use func(index int, result *pb.Result) error) error {
	limits, err := j.Client.Limits(ctx)
	if err != nil {
		return err
	}
	for next := 0; next < len(l.queries); {
		first := next
		queries, err := l.callFrom(first, int(limits.GetMaxBatchQueries()))
		if err != nil {
			return err
		}
		for result, err := range j.Client.SolveBatch(ctx, &pb.SolveBatchRequest{Grid: j.Grid, Rules: j.Rules, Queries: queries, Options: options}) {
			if err != nil {
				return l.blameLine(first, err)
			}
			if next == first+len(queries) {
				return errors.New("the server sent more results than queries")
			}
			if err := use(next, result); err != nil {
				return err
			}
			next++
		}
		if next < first+len(queries) {
			return errors.New("the server sent fewer results than queries")
		}
	}
	return nil
}

// callFrom returns as many queries as are sure to fit in one request.
func (l *List) callFrom(first, most int) (queries []*pb.Query, err error) {
	size, termsSize := 0, proto.Size(l.terms)
	for _, encoded := range l.queries[first:] {
		size += len(encoded) + termsSize
		if len(queries) > 0 && (len(queries) >= most || size > job.RequestRoom/4) {
			break
		}
		query := &pb.Query{}
		if err := proto.Unmarshal(encoded, query); err != nil {
			return nil, err
		}
		queries = append(queries, WithTerms(query, l.terms))
	}
	return queries, nil
}

// blameLine points an error about "queries[3]" of a call at its line of the file.
func (l *List) blameLine(firstInCall int, err error) error {
	if failure, ok := errors.AsType[*client.Error](err); ok {
		var index int
		if n, _ := fmt.Sscanf(failure.Field, "queries[%d]", &index); n == 1 && index >= 0 && firstInCall+index < len(l.lines) {
			return l.FaultAt(l.lines[firstInCall+index], err)
		}
	}
	return err
}

// WithTerms fills in whatever query leaves unset from terms.
func WithTerms(query, terms *pb.Query) *pb.Query {
	query.StartHeading = cmp.Or(query.StartHeading, terms.StartHeading)
	query.GoalHeading = cmp.Or(query.GoalHeading, terms.GoalHeading)
	query.MaxCost = cmp.Or(query.MaxCost, terms.MaxCost)
	query.Snap = cmp.Or(query.Snap, terms.Snap)
	query.Closest = query.Closest || terms.Closest
	return query
}
