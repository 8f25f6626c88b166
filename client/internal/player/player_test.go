package player

import (
	"errors"
	"image"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/gridpath/client"
	"example.com/gridpath/client/render"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// corridorPlayer replays 80 steps along a row, at ten a second. Step n is at column n-1.
func corridorPlayer(t *testing.T) *player {
	t.Helper()
	ground, err := render.NewMap(client.Board(80, 1), nil)
	if err != nil {
		t.Fatal(err)
	}
	batch := &pb.ExpansionBatch{}
	for col := range int32(80) {
		batch.Expansions = append(batch.Expansions, &pb.Expansion{Step: uint32(col + 1), Col: col, Cost: float64(col)})
	}
	search := render.NewSearch(ground, nil)
	search.Add(&pb.TraceResponse{Event: &pb.TraceResponse_Batch{Batch: batch}})
	log, err := NewStepLog()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(log.Close)
	if err := log.Add(batch.GetExpansions()); err != nil {
		t.Fatal(err)
	}
	return newPlayer(search, log, false)
}

func TestKeysSteerTheReplay(t *testing.T) {
	const right, left, up, down = "\x1b[C", "\x1b[D", "\x1b[A", "\x1b[B"
	synctest.Test(t, func(t *testing.T) {
		p, keys, done := corridorPlayer(t), make(chan string), make(chan error)
		go func() {
			done <- p.play(t.Context(), &strings.Builder{}, keys, func() image.Point { return defaultScreen })
		}()
		time.Sleep(frameTime / 2) // so that no key coincides with a frame
		for _, turn := range []struct{ typed, aSecondLater string }{
			{right, "paused   at 0,0   cost 0 "},
			{"", "paused   at 0,0 "},
			{right + right + right + left, "paused   at 0,2   cost 2 "},
			{down + " ", "5 steps/s   at 0,7 "},
			{up + up, "20 steps/s   at 0,27 "},
			{"e" + right, "finished   at 0,79 "},
			{"r" + left + right, "paused   at 0,0 "},
		} {
			keys <- turn.typed
			time.Sleep(time.Second)
			synctest.Wait()
			if status := p.shown[2]; !strings.HasPrefix(status, turn.aSecondLater) {
				t.Errorf("after %q: got %q, want %q", turn.typed, status, turn.aSecondLater)
			}
		}
		keys <- "\x03"
		if err := <-done; !errors.Is(err, ErrInterrupted) {
			t.Errorf("Ctrl-C gives %v", err)
		}
	})
}

func TestTheReplayFollowsTheWindow(t *testing.T) {
	p := corridorPlayer(t)
	for cols, want := range map[int]int{200: 160, 80: 80, 30: 27} {
		if err := p.draw(&strings.Builder{}, image.Pt(cols, 10)); err != nil {
			t.Fatal(err)
		}
		if drawing, help := p.shown[0], p.shown[3]; len(drawing) != want || len(help) > cols {
			t.Errorf("%d columns: got %q", cols, p.shown)
		}
	}
}
