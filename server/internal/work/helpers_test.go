package work_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"example.com/gridpath/server/internal/work"
)

// A busyHost has cores, but never one to spare.
type busyHost struct{ work.Unlimited }

func (*busyHost) Cores() int { return 4 }

func (*busyHost) Lend(ctx context.Context, _ func(work.Host) error) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestARoundWaitsForNoCoreAndReportsAPanic(t *testing.T) {
	helpers := work.NewHelpers(work.WithHost(t.Context(), new(busyHost)))
	defer helpers.Close()
	runs := make([]int, 40)
	for range 9 {
		if err := helpers.Each(len(runs), func(i int) { runs[i]++ }); err != nil {
			t.Fatal(err)
		}
	}
	if slices.Min(runs) != 9 || slices.Max(runs) != 9 {
		t.Errorf("in 9 rounds the tasks ran %v times", runs)
	}
	if err := helpers.Each(8, func(int) { panic("a fault") }); err == nil || !strings.Contains(err.Error(), "a fault") {
		t.Errorf("a panic gave %v", err)
	}
}
