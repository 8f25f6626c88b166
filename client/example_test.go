package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func Example() {
	c, err := client.New(address) // such as "localhost:50051"
	if err != nil {
		log.Panic(err)
	}
	defer c.Close()

	result, err := c.Solve(context.Background(), &pb.SolveRequest{
		Grid:  client.Rows("..#.", "....", ".#.#", "#..."),
		Rules: &pb.Rules{StepCost: new(100.0), Turns: &pb.Turns{Cost: 500}},
		Query: client.Between(client.Cell(0, 0), client.Cell(3, 3)),
	})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(result.Outcome, "at cost", result.GetCost(), "with", result.Turns, "turns")
	// Output: OUTCOME_FOUND at cost 2100 with 3 turns
}

func ExampleClient_Trace() {
	trace := c.Trace(ctx, &pb.TraceRequest{
		Grid:  client.Rows("...", "##."),
		Query: client.Between(client.Cell(0, 0), client.Cell(1, 2)),
	})
	for message, err := range trace {
		if err != nil {
			log.Panic(err)
		}
		for _, e := range message.GetBatch().GetExpansions() {
			fmt.Printf("step %d at %d,%d\n", e.Step, e.Row, e.Col)
		}
		if result := message.GetResult(); result != nil {
			fmt.Println("cost", result.GetCost())
		}
	}
	// Output:
	// step 1 at 0,0
	// step 2 at 0,1
	// step 3 at 0,2
	// step 4 at 1,2
	// cost 3
}

func ExampleExpansions() {
	trace := c.Trace(ctx, &pb.TraceRequest{
		Grid:    client.Board(10_000, 10_000),
		Query:   client.Between(client.Cell(0, 0), client.Cell(9_999, 9_999)),
		Options: &pb.Options{Algorithm: pb.Algorithm_ALGORITHM_DIJKSTRA},
	})
	for e, err := range client.Expansions(trace) {
		if err != nil {
			log.Panic(err)
		}
		if e.Cost == 10 {
			fmt.Println("cost 10 at step", e.Step)
			break // and the server stops searching
		}
	}
	// Output: cost 10 at step 56
}

func ExampleClient_SolveBatch() {
	id, err := c.PutGrid(ctx, client.Rows("..#.", "..#."))
	if err != nil {
		log.Panic(err)
	}
	if _, err := c.PrepareGrid(ctx, id, nil); err != nil {
		log.Panic(err)
	}
	home := client.Cell(0, 0)
	results := c.SolveBatch(ctx, &pb.SolveBatchRequest{
		Grid:    client.Stored(id),
		Queries: []*pb.Query{client.Between(home, client.Cell(1, 1)), client.Between(home, home), client.Between(home, client.Cell(0, 3))},
	})
	for result, err := range results {
		if err != nil {
			log.Panic(err)
		}
		if result.Cost == nil {
			fmt.Println(result.Outcome)
		} else {
			fmt.Println(*result.Cost)
		}
	}
	// Output:
	// 2
	// 0
	// OUTCOME_UNREACHABLE
}

func ExampleClient_SolveMatrix() {
	costs, err := c.SolveMatrix(ctx, &pb.SolveMatrixRequest{
		Grid:    client.Rows("...#."),
		Sources: []*pb.Cell{client.Cell(0, 0), client.Cell(0, 4)},
		Targets: []*pb.Cell{client.Cell(0, 1), client.Cell(0, 2), client.Cell(0, 4)},
	})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(costs)
	// Output: [[1 2 +Inf] [+Inf +Inf 0]]
}

func ExampleClient_SolveField() {
	bands := c.SolveField(ctx, &pb.SolveFieldRequest{
		Grid:    client.Cells(3, 2, []byte{1, 5, 1, 1, 1, 0}),
		Origins: []*pb.Cell{client.Cell(0, 0)},
	})
	for band, err := range bands {
		if err != nil {
			log.Panic(err)
		}
		for row := range slices.Chunk(band.Costs, int(band.Width)) {
			fmt.Println(row)
		}
	}
	// Output:
	// [0 5 6]
	// [1 2 +Inf]
}

func ExampleError() {
	_, err := c.Solve(ctx, &pb.SolveRequest{
		Grid:  client.Board(8, 8),
		Query: client.Between(client.Cell(8, 0), client.Cell(0, 0)),
	})
	if failure, ok := errors.AsType[*client.Error](err); ok {
		fmt.Println(failure.Code, "in", failure.Field)
	}
	// Output: InvalidArgument in query.start
}
