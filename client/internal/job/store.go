package job

import (
	"context"
	"fmt"
	"time"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/console"
	"example.com/gridpath/client/internal/wording"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// store puts the grid on the server, for requests to name. It stays there: ids
// are hashes, so someone else may have stored the same grid and be counting on it.
func (j *Job) store(ctx context.Context) error {
	if j.Source.IsStored() || j.Grid.GetId() != "" {
		return nil
	}
	id, err := PutGrid(ctx, j.Console, j.Client, j.Source.Grid)
	if err != nil {
		return err
	}
	j.Grid = client.WithEdits(client.Stored(id), j.Edits...)
	if j.isRemote {
		j.Console.Warn("the map is now stored on the server as %s", id)
	}
	return nil
}

// Prepare stores and indexes the job's grid, and describes the index.
func (j *Job) Prepare(ctx context.Context) (string, error) {
	if err := j.store(ctx); err != nil {
		return "", err
	}
	start := time.Now()
	const parts = 1000
	bar := j.Console.StartProgress("preparing", parts)
	defer bar.Stop()
	index, err := j.Client.Prepare(ctx, j.Grid, j.Rules, func(done float64) {
		bar.Set(min(int(done*parts), parts-1)) // A full bar would vanish while the index is saved.
	})
	if index.GetIndex() == "" {
		return "no index helps this grid under these rules", err
	}
	return fmt.Sprintf("index %s, %d KiB, ready in %v", wording.Printable(index.GetIndex()), index.GetSizeKib(), time.Since(start).Round(time.Millisecond)), nil
}

// PutGrid is client.PutGrid with a progress bar.
func PutGrid(ctx context.Context, screen console.Console, c *client.Client, grid *pb.Grid) (string, error) {
	if err := RequireFeatures(ctx, c, grid, nil); err != nil {
		return "", err
	}
	bar := screen.StartProgress("storing", max(1, int(grid.GetHeight())))
	defer bar.Stop()
	return c.PutBands(ctx, func(yield func(*pb.Grid) bool) {
		for band := range client.Bands(grid) {
			if !yield(band) {
				return
			}
			bar.Add(int(band.GetHeight()))
		}
	})
}
