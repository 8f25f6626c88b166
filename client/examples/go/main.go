// This program solves and traces a map, and draws the search in search.png.
// It uses only public packages, so it can be copied into any module.
//
// Usage: go run . [HOST:PORT]
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"example.com/gridpath/client"
	"example.com/gridpath/client/render"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func main() {
	address := "127.0.0.1:50051"
	if len(os.Args) > 1 {
		address = os.Args[1]
	}
	if err := run(address); err != nil {
		log.Fatal(err)
	}
}

func run(address string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	c, err := client.New(address)
	if err != nil {
		return err
	}
	defer c.Close()

	grid := client.Rows("..#.", "....", ".#.#", "#...")
	rules := &pb.Rules{StepCost: new(100.0), Turns: &pb.Turns{Cost: 500}}
	query := client.Between(client.Cell(0, 0), client.Cell(3, 3))
	result, err := c.Solve(ctx, &pb.SolveRequest{Grid: grid, Rules: rules, Query: query})
	if err != nil {
		return err
	}
	fmt.Println("solved at cost", result.GetCost())

	m, err := render.NewMap(grid, rules)
	if err != nil {
		return err
	}
	search := render.NewSearch(m, query)
	for message, err := range c.Trace(ctx, &pb.TraceRequest{Grid: grid, Rules: rules, Query: query}) {
		if err != nil {
			return err
		}
		search.Add(message)
	}
	fmt.Println("traced:", search.Caption(search.Steps()))
	var picture bytes.Buffer
	if err := search.WritePNG(&picture); err != nil {
		return err
	}
	return os.WriteFile("search.png", picture.Bytes(), 0o666)
}
