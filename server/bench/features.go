package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// A feature is a row of the table of interfaces.
type feature struct {
	name    string
	ground  func(width, height int) *pb.Grid
	rules   *pb.Rules
	options *pb.Options
	flags   string // the rules and options again, for the CLI
	setUp   func(*scene) error
	// usesUpScene says that each call needs setUp again.
	usesUpScene bool
	ways        func(*scene) ways
}

type ways [len(wayNames)]way

var (
	inRooms, onIslands, onTerrain = ground(rooms, 0), ground(islands, 0), ground(terrain, 0)

	eightWays = &pb.Rules{MoveSet: pb.MoveSet_MOVE_SET_OCTILE}
	turning   = &pb.Rules{MoveSet: pb.MoveSet_MOVE_SET_OCTILE, AgentRadius: 1.2, Turns: &pb.Turns{CostPer90: 3}}
)

const eightWaysFlag = "--moves octile"

var features = []*feature{
	{name: "Route", ground: inRooms, rules: eightWays, flags: eightWaysFlag, setUp: (*scene).store, ways: routeWays},
	{name: "Route, terrain", ground: onTerrain, rules: eightWays, flags: eightWaysFlag, setUp: (*scene).store, ways: routeWays},
	{name: "Route, turn costs and a body", ground: onIslands, rules: turning, flags: eightWaysFlag + " --radius 1.2 --turn-cost-per-90 3", setUp: (*scene).store, ways: routeWays},
	{name: "Route, hexes", ground: ground(terrain, pb.Layout_LAYOUT_HEX_ODD_ROWS), flags: "--layout hex-odd-rows", setUp: (*scene).store, ways: routeWays},
	{name: "Route, any-angle", ground: onIslands, rules: &pb.Rules{MoveSet: pb.MoveSet_MOVE_SET_ANY_ANGLE}, flags: "--moves any-angle", setUp: (*scene).store, ways: routeWays},
	{name: "Route, smoothed", ground: onIslands, rules: eightWays, options: &pb.Options{Smooth: true}, flags: eightWaysFlag + " --smooth", setUp: (*scene).store, ways: routeWays},
	{name: "Batch, prepared", ground: inRooms, rules: eightWays, options: &pb.Options{PathFormat: pb.PathFormat_PATH_FORMAT_WAYPOINTS}, flags: eightWaysFlag + " --path-format waypoints", setUp: (*scene).prepare, ways: batchWays},
	{name: "Matrix, prepared", ground: inRooms, rules: eightWays, flags: eightWaysFlag, setUp: (*scene).prepare, ways: matrixWays},
	{name: "Field", ground: onTerrain, rules: eightWays, flags: eightWaysFlag, setUp: (*scene).store, ways: fieldWays},
	{name: "Cropped range", ground: onTerrain, rules: eightWays, flags: eightWaysFlag, setUp: (*scene).store, ways: rangeWays},
	{name: "Trace", ground: inRooms, rules: eightWays, flags: eightWaysFlag, setUp: (*scene).store, ways: traceWays},
	{name: "Edit, then route", ground: inRooms, rules: eightWays, flags: eightWaysFlag, setUp: (*scene).putNamed, ways: editWays},
	{name: "Upload", ground: onTerrain, setUp: (*scene).remove, usesUpScene: true, ways: uploadWays},
	{name: "Upload, real weights", ground: costRaster, setUp: (*scene).remove, usesUpScene: true, ways: uploadWays},
	{name: "Prepare", ground: inRooms, rules: eightWays, flags: eightWaysFlag, setUp: (*scene).store, usesUpScene: true, ways: prepareWays},
}

func routeWays(s *scene) ways { return s.routeOn(client.Stored(s.id), s.file) }

// routeOn takes the map as a request names it, and as the CLI does.
func (s *scene) routeOn(grid *pb.Grid, operand string) ways {
	start, goal := s.ends()
	request := &pb.SolveRequest{Grid: grid, Rules: s.rules, Query: client.Between(start, goal), Options: s.options}
	query := pathfind.Between(pathfindpb.Cell(start), pathfindpb.Cell(goal))
	query.Smooth = s.options.GetSmooth()
	return ways{
		func() (answer, error) {
			result, err := s.compiled.Solve(s.ctx, query)
			return known(result.Cost), err
		},
		func() (answer, error) {
			result, err := s.client.Solve(s.ctx, request)
			return known(result.GetCost()), err
		},
		s.overHTTP("Solve", request),
		s.overCLI(fmt.Sprintf("solve %s %s --from %s --to %s", operand, s.flags, place(start), place(goal)), costOfSummary),
	}
}

// batchWays asks as many queries as the map has columns.
func batchWays(s *scene) ways {
	request := &pb.SolveBatchRequest{Grid: client.Stored(s.id), Rules: s.rules, Options: s.options}
	var queries []pathfind.Query
	var table []byte
	for ends := range slices.Chunk(s.anyCells(rand.New(rand.NewPCG(6, 6)), 2*int(s.grid.Width)), 2) {
		request.Queries = append(request.Queries, client.Between(ends[0], ends[1]))
		queries = append(queries, pathfind.Between(pathfindpb.Cell(ends[0]), pathfindpb.Cell(ends[1])))
		table = fmt.Appendf(table, "%s,%s\n", place(ends[0]), place(ends[1]))
	}
	s.files["queries.csv"] = table
	return ways{
		func() (answer, error) {
			sum := 0.0
			for result, err := range s.compiled.Batch(s.ctx, queries) {
				if err != nil {
					return nil, err
				}
				sum += result.Cost
			}
			return known(sum), nil
		},
		func() (answer, error) { return costOfStream(s.client.SolveBatch(s.ctx, request)) },
		s.overHTTP("SolveBatch", request),
		s.overCLI(fmt.Sprintf("batch %s queries.csv %s", s.id, s.flags), costOfTable(1, 3, 1)),
	}
}

// matrixWays asks for every pair among one cell for each eight columns.
func matrixWays(s *scene) ways {
	const mostCells = 500 // the API's limit
	cells := s.anyCells(rand.New(rand.NewPCG(7, 7)), min(int(s.grid.Width)/8, mostCells))
	request := &pb.SolveMatrixRequest{Grid: client.Stored(s.id), Rules: s.rules, Sources: cells, Targets: cells}
	var table []byte
	for _, cell := range cells {
		table = fmt.Appendln(table, place(cell))
	}
	s.files["cells.csv"] = table
	return ways{
		func() (answer, error) {
			matrix, err := s.compiled.Matrix(s.ctx, pathfindpb.MatrixQuery(request))
			return known(sumFinite(matrix.Costs...)), err
		},
		func() (answer, error) {
			costs, err := s.client.SolveMatrix(s.ctx, request)
			return func() (float64, error) { return sumFinite(slices.Concat(costs...)...), nil }, err
		},
		s.overHTTP("SolveMatrix", request),
		s.overCLI(fmt.Sprintf("matrix %s %s --from @cells.csv", s.id, s.flags), costOfTable(1, 1, math.MaxInt)),
	}
}

func fieldWays(s *scene) ways {
	return s.fieldOf(&pb.SolveFieldRequest{}, "", costOfTable(0, 0, math.MaxInt))
}

func rangeWays(s *scene) ways {
	return s.fieldOf(&pb.SolveFieldRequest{MaxCost: new(20.0), Crop: true}, "--max-cost 20 --crop", costOfTable(1, 1, math.MaxInt))
}

// fieldOf completes a request, whose own terms flags repeats.
func (s *scene) fieldOf(request *pb.SolveFieldRequest, flags string, read func(string) (float64, error)) ways {
	request.Grid, request.Rules, request.Origins = client.Stored(s.id), s.rules, []*pb.Cell{s.middle()}
	var row []float64
	return ways{
		func() (answer, error) {
			field, err := s.compiled.Field(s.ctx, pathfind.FieldQuery{Origins: pathfindpb.Cells(request.Origins), MaxCost: request.MaxCost})
			if err != nil {
				return nil, err
			}
			defer field.Release()
			sum, bounds := 0.0, field.Bounds()
			for line := bounds; line.Top < bounds.Bottom; line.Top++ {
				line.Bottom = line.Top + 1
				row = field.AppendRect(row[:0], line)
				sum += sumFinite(row...)
			}
			return known(sum), nil
		},
		func() (answer, error) { return costOfStream(s.client.SolveField(s.ctx, request)) },
		s.overHTTP("SolveField", request),
		s.overCLI(fmt.Sprintf("field %s %s %s --from %s", s.file, s.flags, flags, place(s.middle())), read),
	}
}

// traceWays goes half as far as a route does.
func traceWays(s *scene) ways {
	start, _ := s.ends()
	goal := s.middle()
	request := &pb.TraceRequest{Grid: client.Stored(s.id), Rules: s.rules, Query: client.Between(start, goal)}
	query := pathfind.Between(pathfindpb.Cell(start), pathfindpb.Cell(goal))
	return ways{
		func() (answer, error) {
			result, err := s.compiled.Trace(s.ctx, query, func(*pathfind.Expansion) error { return nil })
			return known(result.Cost), err
		},
		func() (answer, error) { return costOfStream(s.client.Trace(s.ctx, request)) },
		s.overHTTP("Trace", request),
		s.overCLI(fmt.Sprintf("trace %s %s --from %s --to %s", s.file, s.flags, place(start), place(goal)), costOfSummary),
	}
}

// editWays clears and builds four cells of a wall by turns, and asks for a route each time.
func editWays(s *scene) ways {
	at, value := client.Cell(roomPitch-1, int(s.grid.Width)/2), byte(1-s.turn%2)
	request := &pb.EditMapRequest{Name: mapName, Edits: []*pb.Edit{client.Fill(at, 1, 4, value)}}
	edits := ways{
		func() (_ answer, err error) {
			s.compiled, err = s.compiled.Edit(s.ctx, pathfind.Edit{At: pathfindpb.Cell(at), Height: 1, Width: 4, Value: value})
			return nil, err
		},
		func() (answer, error) {
			_, err := s.client.EditMap(s.ctx, request)
			return nil, err
		},
		s.overHTTP("EditMap", request),
		s.overCLI(fmt.Sprintf("map edit %s %s:%d,%d=%d", mapName, place(at), at.Row, at.Col+3, value), nil),
	}
	all := s.routeOn(client.Named(mapName, 0), mapName)
	for i, route := range all {
		all[i] = func() (answer, error) {
			if _, err := edits[i](); err != nil {
				return nil, err
			}
			return route()
		}
	}
	return all
}

func uploadWays(s *scene) ways {
	return s.provedByRoute(ways{
		nil,
		func() (answer, error) {
			_, err := s.client.PutGrid(s.ctx, s.grid)
			return nil, err
		},
		s.overHTTP("PutGrid", &pb.PutGridRequest{Grid: s.grid}),
		s.overCLI("grid put "+s.file, nil),
	})
}

func prepareWays(s *scene) ways {
	return s.provedByRoute(ways{
		func() (answer, error) {
			_, err := s.compiled.Prepare(s.ctx)
			return nil, err
		},
		func() (answer, error) {
			_, err := s.client.PrepareGrid(s.ctx, s.id, s.rules)
			return nil, err
		},
		s.overHTTP("PrepareGrid", &pb.PrepareGridRequest{Grid: client.Stored(s.id), Rules: s.rules}),
		s.overCLI(fmt.Sprintf("grid prepare %s %s", s.id, s.flags), nil),
	})
}

// provedByRoute is for calls that give no cost. Each is answered by a route on the grid that it leaves.
func (s *scene) provedByRoute(all ways) ways {
	routes := s.routeOn(client.Stored(s.id), s.id)
	for i, call := range all {
		if call == nil {
			continue
		}
		all[i] = func() (answer, error) {
			_, err := call()
			return func() (float64, error) {
				read, err := routes[i]()
				if err != nil {
					return 0, err
				}
				return read()
			}, err
		}
	}
	return all
}
