package server_test

import (
	"context"
	"fmt"
	"log"
	"net"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server"
)

func Example() {
	ctx := context.Background()
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}

	srv, err := server.New(ctx, server.Config{StoreURL: "mem://", MemoryBudget: 256 << 20})
	check(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	go func() { check(srv.Serve(listener)) }()

	paths, err := client.New(listener.Addr().String())
	check(err)
	result, err := paths.Solve(ctx, &pb.SolveRequest{
		Grid:  client.Rows(".#.", "..."),
		Query: client.Between(client.Cell(0, 0), client.Cell(0, 2)),
	})
	check(err)
	fmt.Println("cost", result.GetCost())

	check(paths.Close())
	check(srv.Shutdown(ctx))
	// Output: cost 4
}
