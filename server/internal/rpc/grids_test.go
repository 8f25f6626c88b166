package rpc_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
)

func rows(text ...string) *pb.Grid { return &pb.Grid{Rows: text} }

// rooms is a square of rooms, each with a door in its top and left walls.
func rooms(side int, seed uint64) *pb.Grid {
	const room = 16
	g, rng := board(side, side), rand.New(rand.NewPCG(seed, 0))
	g.Cells = bytes.Repeat([]byte{1}, side*side)
	for top := 0; top+room <= side; top += room {
		for left := 0; left+room <= side; left += room {
			for i := range room {
				g.Cells[top*side+left+i], g.Cells[(top+i)*side+left] = 0, 0
			}
			g.Cells[top*side+left+1+rng.IntN(room-1)], g.Cells[(top+1+rng.IntN(room-1))*side+left] = 1, 1
		}
	}
	return g
}

// acrossRooms is a query between the insides of any two rooms.
func acrossRooms(rng *rand.Rand, side int) *pb.Query {
	inside := func() int { return rng.IntN(side) | 1 }
	return between(inside(), inside(), inside(), inside())
}

func (h *harness) probe(stored *pb.Grid) error {
	_, err := h.Solve(h.ctx, &pb.SolveRequest{Grid: stored, Query: between(0, 0, 0, 0)})
	return err
}

func TestAnIDDoesNotDependOnFormOrBands(t *testing.T) {
	h := start(t, rpc.Config{})
	want := h.put(rows(".#", "..", ".."))
	for _, bands := range [][]*pb.Grid{
		{{Width: 2, Height: 3, Cells: []byte{1, 0, 1, 1, 1, 1}}},
		{rows(".@"), board(2, 2)},
		{{Rows: []string{"01"}, Legend: map[string]int32{"0": 1, "1": 0}}, {Width: 2, Height: 1, Cells: []byte{1, 1}}, rows("..")},
	} {
		if got := must(h.tryPut(bands...)); got.Id != want.Id || got.Width != 2 || got.Height != 3 {
			t.Errorf("%v is stored as %v, want %v", bands, got, want)
		}
	}
}

func TestAGridComesBackAsItWasPut(t *testing.T) {
	h := start(t, rpc.Config{})
	for g, want := range map[*pb.Grid][]byte{rooms(512, 1): rooms(512, 1).Cells, board(700, 300): bytes.Repeat([]byte{1}, 700*300)} {
		var got []byte
		for _, band := range must(readAll(h.GetGrid(h.ctx, &pb.GetGridRequest{Id: h.put(g).Id}))) {
			if int(band.FirstRow*g.Width) != len(got) || band.TotalHeight != g.Height || len(band.Grid.Cells) != int(band.Grid.Width*band.Grid.Height) {
				t.Fatalf("the band at row %d is misplaced", band.FirstRow)
			}
			got = append(got, band.Grid.Cells...)
		}
		if !bytes.Equal(got, want) {
			t.Errorf("the %d by %d grid came back changed", g.Width, g.Height)
		}
	}
}

func TestABrokenUploadStoresNothing(t *testing.T) {
	h := start(t, rpc.Config{})
	for field, uploads := range map[string][][]*pb.Grid{
		"grid":         {nil, {rows(".."), rows("...")}, {board(1, 65536), board(1, 1)}, {board(65536, 4096), board(65536, 1)}},
		"grid.rows[0]": {{rows(".."), rows(".x")}},
	} {
		for _, bands := range uploads {
			_, err := h.tryPut(bands...)
			wantInvalid(t, err, field)
		}
	}
	ctx, cancel := context.WithCancel(h.ctx)
	defer cancel()
	if err := must(h.PutGrid(ctx)).Send(&pb.PutGridRequest{Grid: rows("..")}); err != nil {
		t.Fatal(err)
	}
	h.await("the upload", func(s rpc.Stats) bool { return s.Calls == 1 })
	cancel()
	h.awaitIdle()
	if page := must(h.ListGrids(h.ctx, &pb.ListGridsRequest{})); len(page.Grids) > 0 {
		t.Errorf("the store holds %v", page.Grids)
	}
}

func TestListingComesInPages(t *testing.T) {
	h := start(t, rpc.Config{})
	widths := map[string]int32{}
	for width := 1; width <= 5; width++ {
		widths[h.put(board(width, 1)).Id] = int32(width)
	}
	var ids []string
	for req := (&pb.ListGridsRequest{PageSize: 2}); ids == nil || req.PageToken != ""; {
		page := must(h.ListGrids(h.ctx, req))
		for _, g := range page.Grids {
			ids = append(ids, g.Id)
			if g.Width != widths[g.Id] || len(page.Grids) > 2 {
				t.Fatalf("got the page %v", page)
			}
		}
		req.PageToken = page.NextPageToken
	}
	if len(ids) != 5 || !slices.IsSorted(ids) {
		t.Errorf("got %v", ids)
	}
}

func TestADeletedGridIsGoneAtOnceUntilItIsPutAgain(t *testing.T) {
	h := start(t, rpc.Config{})
	stored := h.put(rooms(64, 1))
	must(h.PrepareGrid(h.ctx, &pb.PrepareGridRequest{Grid: stored}))
	must(h.DeleteGrid(h.ctx, &pb.DeleteGridRequest{Id: stored.Id}))
	h.await("an empty cache", func(s rpc.Stats) bool { return s.CacheBytes == 0 })
	wantCode(t, h.probe(stored), codes.NotFound)
	_, err := h.DeleteGrid(h.ctx, &pb.DeleteGridRequest{Id: stored.Id})
	wantCode(t, err, codes.NotFound)
	wantCode(t, h.probe(h.put(rooms(64, 1))), codes.OK)
}

func TestADeletionReachesAnotherReplicaWithinTheLag(t *testing.T) {
	config := rpc.Config{Store: openStore(t, "mem://"), DeleteLag: 20 * time.Millisecond}
	writer, reader := start(t, config), start(t, config)
	stored := writer.put(rows(".#"))
	wantCode(t, reader.probe(stored), codes.OK)
	must(writer.DeleteGrid(writer.ctx, &pb.DeleteGridRequest{Id: stored.Id}))
	time.Sleep(config.DeleteLag)
	wantCode(t, reader.probe(stored), codes.NotFound)
	wantCode(t, reader.probe(writer.put(rows(".#"))), codes.OK)
}

func TestOnlyCachedGridsAnswerWhileTheStoreIsDown(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "grids")
	h := start(t, rpc.Config{Store: openStore(t, "file://"+folder), DeleteLag: time.Nanosecond})
	cached, other := h.put(rows(".#")), h.put(rows("#."))
	wantCode(t, h.probe(cached), codes.OK)
	must(0, os.Rename(folder, folder+".away"))

	_, putErr := h.tryPut(rows("##."))
	_, listErr := h.ListGrids(h.ctx, &pb.ListGridsRequest{})
	_, deleteErr := h.DeleteGrid(h.ctx, &pb.DeleteGridRequest{Id: cached.Id})
	for _, err := range []error{h.probe(other), putErr, listErr, deleteErr} {
		wantCode(t, err, codes.Unavailable)
		detail[errdetails.RetryInfo](t, err)
	}
	wantCode(t, h.probe(cached), codes.OK)

	must(0, os.Rename(folder+".away", folder))
	wantCode(t, h.probe(other), codes.OK)
}

func TestADamagedGridIsDataLossUntilItIsPutAgain(t *testing.T) {
	folder := t.TempDir()
	h := start(t, rpc.Config{Store: openStore(t, "file://"+folder)})
	stored := h.put(rooms(64, 1))
	must(0, os.Truncate(must(filepath.Glob(filepath.Join(folder, stored.Id+"*")))[0], 30))
	wantCode(t, h.probe(stored), codes.DataLoss)
	wantCode(t, h.probe(h.put(rooms(64, 1))), codes.OK)
}

func TestCallersThatMissTogetherLoadOnce(t *testing.T) {
	h := start(t, rpc.Config{})
	stored := h.put(rooms(1024, 1))
	var callers errgroup.Group
	for range 20 {
		callers.Go(func() error { return h.probe(stored) })
	}
	wantCode(t, callers.Wait(), codes.OK)
	if misses := h.service.Stats().CacheMisses; misses != 3 {
		t.Errorf("%d loads, want one each of the outline, the cells and the solver", misses)
	}
}

func TestTheCacheStaysWithinItsShareOfTheBudget(t *testing.T) {
	const budget = 8 << 20
	h := start(t, rpc.Config{MemoryBudget: budget})
	for seed := range uint64(12) {
		wantCode(t, h.probe(h.put(rooms(1024, seed))), codes.OK)
		if stats := h.service.Stats(); stats.CacheBytes > budget*3/4 || stats.MemoryUsed > budget {
			t.Fatalf("%+v", stats)
		}
	}
	if h.service.Stats().CacheEvictions == 0 {
		t.Error("nothing was evicted")
	}
}
