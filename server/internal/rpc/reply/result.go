package reply

import (
	"math"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

// The fields that hold a Result.
var (
	InSolve = fieldOf[*pb.SolveResponse]("result")
	InBatch = fieldOf[*pb.SolveBatchResponse]("results")
	InTrace = fieldOf[*pb.TraceResponse]("result")
)

var (
	resultOutcome  = fieldOf[*pb.Result]("outcome")
	resultPartial  = fieldOf[*pb.Result]("partial")
	resultCost     = fieldOf[*pb.Result]("cost")
	resultSteps    = fieldOf[*pb.Result]("steps")
	resultTurns    = fieldOf[*pb.Result]("turns")
	resultPath     = fieldOf[*pb.Result]("path")
	resultPoints   = fieldOf[*pb.Result]("points")
	resultDrawing  = fieldOf[*pb.Result]("drawing")
	resultStats    = fieldOf[*pb.Result]("stats")
	resultNoRoom   = fieldOf[*pb.Result]("no_room")
	resultRevision = fieldOf[*pb.Result]("revision")

	statsExpanded = fieldOf[*pb.Stats]("expanded")
	statsEngine   = fieldOf[*pb.Stats]("engine")
	statsDuration = fieldOf[*pb.Stats]("duration")

	durationSeconds = fieldOf[*durationpb.Duration]("seconds")
	durationNanos   = fieldOf[*durationpb.Duration]("nanos")

	cellRow = fieldOf[*pb.Cell]("row")
	cellCol = fieldOf[*pb.Cell]("col")

	pointRow = fieldOf[*pb.Point]("row")
	pointCol = fieldOf[*pb.Point]("col")
)

// Upper bounds on encoded sizes.
const (
	cellBytes       = 10
	pointBytes      = 20
	bareResultBytes = 128
)

// Results collects encoded results in a metered buffer.
type Results struct {
	Meter work.Meter
	Map   *pathfind.Map
	// Revision is 0 unless the map has a name.
	Revision uint64
	Options  *pb.Options
	// Encoded holds the results so far. The caller may shorten it.
	Encoded []byte
}

// Add appends the result of a query, as the field in.
func (r *Results) Add(in Field, query *pathfind.Query, result *pathfind.Result) error {
	if err := r.grow(r.sizeBound(result)); err != nil {
		return err
	}
	b, start := begin(r.Encoded, in)
	b = appendInt(b, resultOutcome, int(result.Outcome)) // the library numbers them as the API does
	b = appendBool(b, resultPartial, result.Partial)
	b = appendBool(b, resultNoRoom, result.NoRoom)
	b = appendInt(b, resultRevision, r.Revision)
	if result.HasPath {
		b = appendPresentDouble(b, resultCost, result.Cost)
		b = appendInt(b, resultSteps, result.Steps)
		b = appendInt(b, resultTurns, result.Turns)
		b = appendWay(b, result, query.Smooth, r.Options.GetPathFormat())
	}
	if r.Options.GetDraw() {
		b = appendString(b, resultDrawing, r.Map.Draw(*query, *result))
	}
	r.Encoded = end(appendStats(b, &result.Stats), start)
	return nil
}

func (r *Results) sizeBound(result *pathfind.Result) int {
	size := bareResultBytes + len(result.Stats.Engine) + pointBytes*len(result.Points)
	switch r.Options.GetPathFormat() {
	case pb.PathFormat_PATH_FORMAT_NONE:
	case pb.PathFormat_PATH_FORMAT_WAYPOINTS:
		size += cellBytes * (len(result.Path.Legs) + 1)
	default:
		size += cellBytes * (result.Steps + 1)
	}
	if r.Options.GetDraw() {
		size += (r.Map.Width() + 1) * r.Map.Height()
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

// appendWay adds a result's cells and points. Points that smoothing did not make are an
// any-angle line, which has no cells.
func appendWay(b []byte, result *pathfind.Result, smoothed bool, format pb.PathFormat) []byte {
	if smoothed || len(result.Points) == 0 {
		b = appendPath(b, result.Path, format)
	}
	if smoothed || format != pb.PathFormat_PATH_FORMAT_NONE {
		for _, at := range result.Points {
			b = appendPoint(b, at)
		}
	}
	return b
}

func appendPoint(b []byte, at pathfind.Point) []byte {
	b, start := begin(b, resultPoints)
	b = appendDouble(b, pointRow, at.Row)
	b = appendDouble(b, pointCol, at.Col)
	return end(b, start)
}

func appendPath(b []byte, path pathfind.Path, format pb.PathFormat) []byte {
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

func appendPathCell(b []byte, at pathfind.Cell) []byte {
	b, start := begin(b, resultPath)
	b = appendInt(b, cellRow, at.Row)
	b = appendInt(b, cellCol, at.Col)
	return end(b, start)
}

func appendStats(b []byte, s *pathfind.Stats) []byte {
	b, stats := begin(b, resultStats)
	b = appendInt(b, statsExpanded, int(min(int64(s.Expanded), math.MaxUint32)))
	b = appendString(b, statsEngine, s.Engine)
	b, duration := begin(b, statsDuration)
	b = appendInt(b, durationSeconds, int(s.Duration/time.Second))
	b = appendInt(b, durationNanos, int(s.Duration%time.Second))
	return end(end(b, duration), stats)
}
