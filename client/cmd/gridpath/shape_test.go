package main

import (
	"context"
	"net"
	"testing"

	"google.golang.org/grpc"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/testserver"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server"
)

func TestShapesAndTheirRules(t *testing.T) {
	const across = "solve 4x3 --from 0,0 --to 2,3 "
	links := func(table string) string { return across + "--link @" + testserver.WriteFile(t, "links.csv", table) }
	expect(t, []expectation{
		{"", across + "--layout hex-odd-rows", exitOK, "cost 4,"},
		{"", across + "--wrap both", exitOK, "cost 2,"},
		{"", across + "--stairs 2,3:0,0:cost=0.5", exitOK, "cost 0.5,"},
		{"", across + "--link 2,3:0,0", exitOK, "cost 5,"},
		{"", across + "--exits 1=right:down --terrain 1=2", exitOK, "cost 10,"},
		{"", across + "--max-run 1", exitOK, "5 steps, 4 turns"},
		{"", across + "--edit 0,0=9 --charge mean", exitOK, "cost 9,"},
		{"", links("0,0,2,3\n"), exitOK, "cost 1,"},
		{"", links("cost,from_row,from_col,to_row,to_col\n2,0,0,2,3\n"), exitOK, "cost 2,"},
		{"", "solve 2x2 --layout hex-odd-cols --from 0,0 --to 1,1", exitOK, "   G\ncost 2,"},
		{"", "trace 3x1 --from 0,0 --to 0,2 --link 0,0:0,2 --max-run 2", exitOK, "link0"},
		{"", "solve --help", exitOK, "The map's shape:\n      --layout"},

		{"", links("0,0,2,3\n0,0,2\n"), exitError, "line 2"},
		{"", links("0,0,2,3,1\n0,0,2,3\n"), exitError, "line 2"},
		{"", across + "--link 0,0", exitError, `--link: "0,0" is not ROW,COL:ROW,COL`},
		{"", across + "--stairs 0,0:9,9", exitError, "--stairs: grid.links[0].to"},
		{"", across + "--wrap sideways", exitError, "--wrap: "},
		{"", across + "--layout hex-odd-rows --wrap rows", exitError, "--wrap: grid.wrap_rows"},
		{"", across + "--exits 1=up-left", exitError, "--exits: rules.terrain[0].exits[0]"},
		{"", across + "--max-up 1", exitError, "--max-up: rules.climb"},
	})
}

func TestAStoredMapDecidesWhatEditsAndHeadingsMean(t *testing.T) {
	address := testserver.Start(t, server.Config{})
	t.Setenv("GRIDPATH_ADDR", address)
	c, err := client.New(address)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	hills := client.Weights(2, 2, []float64{1, 1.5, 2, 3})
	hills.Heights, hills.Layout = []float64{0, 0, 2, 0}, pb.Layout_LAYOUT_HEX_ODD_ROWS
	if _, err := c.PutMap(t.Context(), &pb.PutMapRequest{Name: "hills", Grid: hills}); err != nil {
		t.Fatal(err)
	}
	const down = "solve hills --from 0,0 --to 1,0 "
	expect(t, []expectation{
		{"", down + "--start-heading down-right --max-angle 0", exitOK, "cost 2,"},
		{"", down + "--cost-up 3 --edit 1,0=0.25", exitOK, "cost 6.25,"},
		{"", down + "--max-up 1", exitNo, "unreachable"},
		{"", down + "--max-up 1 --link 0,0:1,0", exitOK, "cost 2,"},
		{"", "map edit hills 1,0=0 0,1=wall", exitOK, "2"},
		{"", "map edit hills 1,1=1000", exitOK, "3"},
		{"", "map get hills --api", exitOK, `"weights":[1,"Infinity",0,1000],"heights":[0,0,2,0]`},
		{"", "info hills", exitOK, "3 with weights from 0 to 1000, 1 walls\nheights     0 to 2\nlayout      hex-odd-rows"},
		{"", "map put plain 2x2", exitOK, "1"},
		{"", "map edit plain 0,0=1.5", exitError, "not a value from 0 to 255"},
	})
}

// An oldServer is from before links, so it gives no limit on them.
type oldServer struct {
	pb.UnimplementedGridPathServiceServer
}

func (oldServer) GetLimits(context.Context, *pb.GetLimitsRequest) (*pb.GetLimitsResponse, error) {
	return &pb.GetLimitsResponse{}, nil
}

func TestAServerThatWouldIgnoreAShapeIsNotAsked(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	old := grpc.NewServer()
	pb.RegisterGridPathServiceServer(old, oldServer{})
	go old.Serve(listener) //nolint:errcheck // It fails only by being stopped.
	defer old.Stop()
	t.Setenv("GRIDPATH_ADDR", listener.Addr().String())
	expect(t, []expectation{
		{"", "solve 4x4 --from 0,0 --to 1,1 --charge mean", exitError, "too old for charging the mean"},
		{"", "grid put 4x4 --layout hex-odd-rows", exitError, "too old for hexes"},
		{"", "map put m 4x4 --wrap cols", exitError, "too old for wrapping"},
	})
}
