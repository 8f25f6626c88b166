package rpc

import (
	"iter"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/catalog"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/rpc/reply"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

const (
	// fieldCellBytes is the most that a cell's cost and move take, encoded or not. One row of the
	// widest grid is still under 1 MiB.
	fieldCellBytes = 12
	// A field of largeField cells fills gRPC's buffers of 1 MiB several times over. Messages of
	// that size take a third less time to send than small ones.
	largeField, largeMessageBytes = 1 << 21, 1000 << 10
)

func (c *call) solveMatrix(req *pb.SolveMatrixRequest) (*pb.SolveMatrixResponse, error) {
	p, err := c.readProblem(req.Grid, req.Rules)
	if err != nil {
		return nil, err
	}
	if int64(len(req.Sources))*int64(len(req.Targets)) > request.MaxMatrixEntries {
		return nil, fault.Invalid("targets", "%d sources by %d targets is past the limit of %d entries; split the matrix",
			len(req.Sources), len(req.Targets), request.MaxMatrixEntries)
	}
	query := pathfindpb.MatrixQuery(req)
	if err := query.Validate(p.Outline); err != nil {
		return nil, err
	}
	m, err := c.compile(p, false)
	if err != nil {
		return nil, err
	}
	matrix, err := m.Matrix(c.ctx, query)
	c.counters.expansions.Add(int64(matrix.Expanded))
	c.catalog.PrepareIfWorthwhile(p)
	return &pb.SolveMatrixResponse{Costs: matrix.Costs, Revision: revisionField(p.Revision)}, err
}

func (c *call) solveField(req *pb.SolveFieldRequest) error {
	p, err := c.readProblem(req.Grid, req.Rules)
	if err != nil {
		return err
	}
	query, err := pathfindpb.FieldQuery(req)
	if err != nil {
		return err
	}
	if err := query.Validate(p.Outline, p.Rules); err != nil {
		return err
	}
	m, err := c.compile(p, false)
	if err != nil {
		return err
	}
	field, err := m.Field(c.ctx, query)
	if err != nil {
		return err
	}
	defer field.Release()
	c.counters.expansions.Add(int64(field.Expanded()))
	return c.sendField(field, p, query.IncludeMoves)
}

func (c *call) sendField(field *pathfind.Field, p *catalog.Problem, includeMoves bool) error {
	width, moveList := p.Outline.Width, reply.ListMoves(p.Rules, p.Outline)
	band, cut := &pb.SolveFieldResponse{Width: int32(width), Revision: revisionField(p.Revision)}, banding{p.Outline, request.DoubleBytes, messageBytes}
	if includeMoves {
		band.MoveList, cut.cellBytes = moveList.Offsets, fieldCellBytes
	}
	if width*p.Outline.Height >= largeField {
		cut.messageBytes = largeMessageBytes
	}
	if err := c.meter.Reserve(cut.streamBytes()); err != nil {
		return err
	}
	// A message is copied by the time that it is sent, so all of these serve every band.
	var encoded []byte
	var costs []float64
	var arrows []pathfind.Arrow
	for first, rows := range cut.bands() {
		band.FirstRow, band.Moves, encoded = int32(first), band.Moves[:0], reply.BeginCosts(encoded[:0], rows*width)
		for row := first; row < first+rows; row++ {
			costs = field.AppendRow(costs[:0], row)
			encoded = reply.AppendCosts(encoded, costs)
			if includeMoves {
				arrows = field.AppendRowArrows(arrows[:0], row)
				band.Moves = moveList.AppendNumbers(band.Moves, arrows)
			}
		}
		if err := c.send(reply.Wrap(band, encoded)); err != nil {
			return err
		}
	}
	return nil
}

// A banding cuts a grid into messages of whole rows.
type banding struct {
	pathfind.Outline
	cellBytes, messageBytes int
}

func (b banding) rows() int { return max(1, b.messageBytes/(b.Width*b.cellBytes)) }

// streamBytes allows for a band being built, and those that gRPC queues.
func (b banding) streamBytes() int64 {
	const copies = 4
	return streamBytes + copies*int64(min(b.rows(), b.Height)*b.Width*b.cellBytes)
}

// bands yields the first row and the number of rows of each message.
func (b banding) bands() iter.Seq2[int, int] {
	return func(yield func(first, rows int) bool) {
		for first, rows := 0, b.rows(); first < b.Height; first += rows {
			if !yield(first, min(rows, b.Height-first)) {
				return
			}
		}
	}
}
