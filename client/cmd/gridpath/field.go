package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/export"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/outfile"
	"example.com/gridpath/client/internal/picture"
	"example.com/gridpath/client/internal/report"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

type fieldFlags struct {
	ends                     endFlags
	maxCost                  *float64
	job                      jobFlags
	list, includeMoves, json bool
	crop                     bool
	heading, out             string
	facing                   []string
}

func newFieldCommand() *cobra.Command {
	var flags fieldFlags
	cmd := &cobra.Command{
		Use:   "field MAP",
		Short: "Give the cost at every cell: a movement range or a flow field",
		Long: `Give every cell the cost from the cheapest of the cells in --from, or to the cheapest
of those in --to. The CSV has the map's shape, with inf where no path counts. An --out
that ends in .png gets a heat map, .npy an array of float64, and .asc or .tif a raster
in the map's frame and projection. With --crop, the CSV numbers its rows and columns.

` + mapHelp,
		Example: `  gridpath field dungeon.txt --from S --max-cost 5 --list
  gridpath field dungeon.txt --to G --include-moves
  gridpath field dungeon.txt --from S --heading right --turn-cost 2 --max-cost 6 --crop
  gridpath field arena.map --from 24,24 --out heat.png
  gridpath field cost.tif --metres --from 500150,4000150 --moves octile --charge mean --out reach.tif`,
		Args: needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	flags.ends.addTo(cmd, "measure from these `CELLS`: a movement range (default: the map's S)", "measure to these `CELLS`: a flow field")
	addMaxCostFlag(cmd, &flags.maxCost)
	cmd.Flags().BoolVar(&flags.crop, "crop", false, "give only the smallest rectangle that holds every cost")
	cmd.Flags().StringVar(&flags.heading, "heading", "", "the `HEADING` faced on the cells of --from or --to: up, down-left and so on, DROW,DCOL, or an angle such as 90deg")
	cmd.Flags().StringArrayVar(&flags.facing, "facing", nil, "give the cost of arriving with this `HEADING` (--from), or of setting out with it (--to); repeatable")
	flags.job.addTo(cmd)
	cmd.Flags().BoolVar(&flags.list, "list", false, "print a line for each cell that has a cost")
	cmd.Flags().BoolVar(&flags.includeMoves, "include-moves", false, "list each cell's first move (--to) or last move (--from) too")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the API's bands as proto3 JSON, one a line")
	addOutFlag(cmd, &flags.out, slices.Concat([]string{".png"}, export.RasterEndings, tableEndings)...)
	cmd.MarkFlagsMutuallyExclusive("from", "to")
	cmd.MarkFlagsMutuallyExclusive("list", "json")
	return cmd
}

func (f *fieldFlags) run(cmd *cobra.Command, name string) (err error) {
	f.json, err = wantsJSON(f.json, f.out)
	if err != nil {
		return err
	}
	switch {
	case outfile.HasEnding(f.out, ".png") && (f.list || f.includeMoves || f.json):
		return errors.New("a heat map does not go with --list, --include-moves or --json")
	case export.IsRaster(f.out) && (f.list || f.includeMoves || f.json):
		return errors.New("a raster does not go with --list, --include-moves or --json")
	case f.list && f.json:
		return fmt.Errorf("--list writes CSV, so it does not go with --out %s", f.out)
	case f.crop && (outfile.HasEnding(f.out, ".png") || outfile.HasEnding(f.out, ".npy")):
		return fmt.Errorf("%s could not say where a cropped field lies: leave out --crop, or write .tif, .asc or .csv", f.out)
	case len(f.facing) > 1 && !f.list && !f.includeMoves && !f.json:
		return errors.New("more than one --facing needs --list or --json")
	}
	j, err := f.job.open(cmd, name)
	if err != nil {
		return err
	}
	origins, targets, err := f.ends.cells(j, mapfile.MaxListCells)
	if err != nil {
		return err
	}
	request := &pb.SolveFieldRequest{Rules: j.Rules, Origins: origins, MaxCost: f.maxCost, IncludeMoves: f.includeMoves, Crop: f.crop}
	if request.Headings, err = parseEach("facing", f.facing, j.Units.ParseHeading); err != nil {
		return err
	}
	if f.heading != "" {
		if request.OriginHeading, err = j.Units.ParseHeading(f.heading); err != nil {
			return inFlag("heading", err)
		}
	}
	if f.ends.to != nil {
		request.Origins, request.Direction = targets, pb.Direction_DIRECTION_TO_ORIGINS
	}
	if len(request.Origins) == 0 {
		return errors.New("a field needs origins: give --from or --to")
	}
	return runJob(cmd, j, func() error {
		request.Grid = j.Grid
		if export.IsRaster(f.out) {
			err = export.Field(cmd.Context(), j, request, f.out)
		} else {
			err = outfile.Write(cmd.OutOrStdout(), f.out, func(w io.Writer) error { return f.write(cmd.Context(), w, j, request) })
		}
		if err != nil {
			return err
		}
		return warnOfNoRoom(cmd.Context(), j, request.GetOrigins())
	})
}

func (f *fieldFlags) write(ctx context.Context, w io.Writer, j *job.Job, request *pb.SolveFieldRequest) error {
	switch {
	case outfile.HasEnding(f.out, ".png"):
		return picture.HeatMap(ctx, w, j, request)
	case f.json:
		return j.SolveField(ctx, request, func(band *pb.SolveFieldResponse) error { return report.JSON(w, band) })
	case f.list || f.includeMoves:
		return listField(ctx, w, j, request)
	case f.crop:
		bands := 0
		return j.SolveField(ctx, request, func(band *pb.SolveFieldResponse) error {
			bands++
			return report.CroppedFieldRows(w, band, bands == 1)
		})
	}
	return j.SolveField(ctx, request, func(band *pb.SolveFieldResponse) error { return report.FieldRows(w, band) })
}

func listField(ctx context.Context, w io.Writer, j *job.Job, request *pb.SolveFieldRequest) error {
	head, err := j.Head(ctx, j.Client)
	if err != nil {
		return err
	}
	request.Crop = true // the cells outside would have no lines
	list := report.FieldList{Units: j.Units, Request: request, HasLinks: len(head.GetLinks()) > 0}
	// The header waits for a band, so that a call which is refused prints nothing.
	unwritten := []byte(list.Header())
	err = j.SolveField(ctx, request, func(band *pb.SolveFieldResponse) error {
		lines := list.AppendLines(unwritten, band)
		unwritten = lines[:0]
		_, err := w.Write(lines)
		return err
	})
	if err == nil {
		_, err = w.Write(unwritten)
	}
	return err
}
