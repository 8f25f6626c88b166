package job

import (
	"cmp"
	"context"

	"example.com/gridpath/client/internal/console"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// Solve answers one request.
func (j *Job) Solve(ctx context.Context, request *pb.SolveRequest) (*pb.Result, error) {
	return console.WithSpinner(j.Console, "searching", func() (*pb.Result, error) { return j.Client.Solve(ctx, request) })
}

// SolveField passes each band to use, and shows progress.
func (j *Job) SolveField(ctx context.Context, request *pb.SolveFieldRequest, use func(*pb.SolveFieldResponse) error) error {
	width, height, err := j.Size(ctx)
	if err != nil {
		return err
	}
	bar := j.Console.StartProgress("solving", int(width)*int(height)*max(len(request.GetHeadings()), 1))
	defer bar.Stop()
	for band, err := range j.Client.SolveField(ctx, request) {
		if err != nil {
			return err
		}
		bar.BeforeOutput()
		if err := use(band); err != nil {
			return err
		}
		// A cropped band stands for its share of the whole map.
		covered := int(cmp.Or(band.GetWidth()*band.GetTotalHeight(), width*height))
		bar.Add(len(band.GetCosts()) * int(width*height) / covered)
	}
	return nil
}
