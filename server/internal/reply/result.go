package reply

import (
	"math"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// The fields that hold a Result.
const (
	InSolve Field = 1 // SolveResponse.result
	InBatch Field = 2 // SolveBatchResponse.results
	InTrace Field = 3 // TraceResponse.result
)

const (
	resultOutcome, resultPartial, resultCost, resultSteps Field = 1, 2, 3, 4
	resultTurns, resultPath, resultDrawing, resultStats   Field = 5, 6, 7, 8
	statsExpanded, statsEngine, statsDuration             Field = 1, 2, 3
	durationSeconds, durationNanos                        Field = 1, 2
	cellRow, cellCol                                      Field = 1, 2
)

// Upper bounds on encoded sizes.
const (
	cellBytes       = 10
	bareResultBytes = 128
)

var outcomes = [...]pb.Outcome{
	search.StartBlocked:      pb.Outcome_OUTCOME_START_BLOCKED,
	search.Found:             pb.Outcome_OUTCOME_FOUND,
	search.GoalBlocked:       pb.Outcome_OUTCOME_GOAL_BLOCKED,
	search.NoneWithinMaxCost: pb.Outcome_OUTCOME_NONE_WITHIN_MAX_COST,
	search.Unreachable:       pb.Outcome_OUTCOME_UNREACHABLE,
}

// Results collects encoded results in a metered buffer.
type Results struct {
	Meter   work.Meter
	World   *grid.World
	Options *pb.Options
	// Encoded holds the results so far. The caller may shorten it.
	Encoded []byte
}

// Add appends the result of a query, as the field in.
func (r *Results) Add(in Field, query *search.Query, result *search.Result, took time.Duration) error {
	if err := r.grow(r.sizeBound(result)); err != nil {
		return err
	}
	b, start := begin(r.Encoded, in)
	b = appendInt(b, resultOutcome, int(outcomes[result.Outcome]))
	if result.Partial {
		b = appendInt(b, resultPartial, 1)
	}
	if result.HasPath {
		b = appendPresentDouble(b, resultCost, result.Cost)
		b = appendInt(b, resultSteps, result.Steps)
		b = appendInt(b, resultTurns, result.Turns)
		b = appendPath(b, result.Path, r.Options.GetPathFormat())
	}
	if r.Options.GetDraw() {
		b = protowire.AppendBytes(append(b, resultDrawing.tag(protowire.BytesType)), draw(r.World, query, result))
	}
	r.Encoded = end(appendStats(b, result, took), start)
	return nil
}

func (r *Results) sizeBound(result *search.Result) int {
	size := bareResultBytes + len(result.Engine)
	switch r.Options.GetPathFormat() {
	case pb.PathFormat_PATH_FORMAT_NONE:
	case pb.PathFormat_PATH_FORMAT_WAYPOINTS:
		size += cellBytes * (len(result.Path.Legs) + 1)
	default:
		size += cellBytes * (result.Steps + 1)
	}
	if r.Options.GetDraw() {
		size += (r.World.Width + 1) * r.World.Height
	}
	return size
}

func (r *Results) grow(more int) error {
	if more <= cap(r.Encoded)-len(r.Encoded) {
		return nil
	}
	size := 2*len(r.Encoded) + more
	// gRPC makes a copy to send.
	const copies = 2
	if err := r.Meter.Reserve(copies * int64(size-cap(r.Encoded))); err != nil {
		return err
	}
	r.Encoded = append(make([]byte, 0, size), r.Encoded...)
	return nil
}

func appendPath(b []byte, path search.Path, format pb.PathFormat) []byte {
	switch format {
	case pb.PathFormat_PATH_FORMAT_NONE:
	case pb.PathFormat_PATH_FORMAT_WAYPOINTS:
		for at := range path.Waypoints() {
			b = appendPathCell(b, at)
		}
	default:
		for at := range path.Cells() {
			b = appendPathCell(b, at)
		}
	}
	return b
}

func appendPathCell(b []byte, at grid.Cell) []byte {
	b, start := begin(b, resultPath)
	b = appendInt(b, cellRow, at.Row)
	b = appendInt(b, cellCol, at.Col)
	return end(b, start)
}

func appendStats(b []byte, result *search.Result, took time.Duration) []byte {
	b, stats := begin(b, resultStats)
	b = appendInt(b, statsExpanded, int(min(int64(result.Expanded), math.MaxUint32)))
	b = appendString(b, statsEngine, result.Engine)
	b, duration := begin(b, statsDuration)
	b = appendInt(b, durationSeconds, int(took/time.Second))
	b = appendInt(b, durationNanos, int(took%time.Second))
	return end(end(b, duration), stats)
}
