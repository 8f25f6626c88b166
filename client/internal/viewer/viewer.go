// Package viewer serves the playground on this machine, opened on a request.
package viewer

import (
	"context"
	"fmt"
	"net"
	"strconv"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/connect"
	"example.com/gridpath/client/internal/console"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// PlaceEnds puts the ends that a request lacks in the first and last cells where its
// agent fits. The page would choose corners, as it knows only where the walls are.
func PlaceEnds(ctx context.Context, request *pb.SolveRequest) error {
	m, err := pathfindpb.Compile(ctx, request.GetGrid(), request.GetRules())
	if err != nil {
		return err
	}
	cells, query := m.Width()*m.Height(), request.GetQuery()
	openCell := func(index int) *pb.Cell {
		at := pathfind.Cell{Row: index / m.Width(), Col: index % m.Width()}
		if ground, _ := m.At(at); ground != pathfind.Open {
			return nil
		}
		return client.Cell(at.Row, at.Col)
	}
	for i := 0; i < cells && query.Start == nil; i++ {
		query.Start = openCell(i)
	}
	for i := cells - 1; i >= 0 && len(query.Goals) == 0; i-- {
		if goal := openCell(i); goal != nil {
			query.Goals = []*pb.Cell{goal}
		}
	}
	return nil
}

// Serve runs the playground on a port of 127.0.0.1 until ctx ends. It opens on the
// request or, if that is nil, on its own example.
func Serve(ctx context.Context, screen console.Console, request *pb.SolveRequest, port uint16, inBrowser bool) error {
	own, err := server.New(ctx, server.Config{StoreURL: "mem://"})
	if err != nil {
		return err
	}
	defer own.Shutdown(ctx) //nolint:errcheck // Ctrl-C has ended ctx, so the page's calls are cut off
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
	if err != nil {
		return fmt.Errorf("--port: %w", err)
	}
	served := make(chan error, 1)
	go func() { served <- own.ServeWeb(listener) }()

	address := "http://" + listener.Addr().String() + "/"
	if request != nil {
		err := connect.To(func(c *client.Client) error {
			fragment, err := playgroundFragment(ctx, c, request)
			address += "#" + fragment
			return err
		}, "passthrough:///"+listener.Addr().String(), client.WithPlaintext())
		if err != nil {
			return err
		}
	}
	fmt.Fprintln(screen.Out, address)
	if inBrowser && openBrowser(address) == nil {
		screen.Warn("opening the playground in a browser; Ctrl-C stops it")
	} else {
		screen.Warn("open that address in a browser; Ctrl-C stops the playground")
	}

	select {
	case err := <-served:
		return err
	case <-ctx.Done():
		return nil
	}
}
