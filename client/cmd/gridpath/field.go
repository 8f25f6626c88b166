package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	"example.com/gridpath/client/render"
	pb "example.com/gridpath/gen/gridpath/v1"
)

type fieldFlags struct {
	ends                     endFlags
	maxCost                  *float64
	job                      jobFlags
	list, includeMoves, json bool
	out                      string
}

func newFieldCommand() *cobra.Command {
	var flags fieldFlags
	cmd := &cobra.Command{
		Use:   "field MAP",
		Short: "Give the cost at every cell: a movement range or a flow field",
		Long: `Give every cell the cost from the cheapest of the cells in --from, or to the cheapest
of those in --to. The CSV has the map's shape, with inf where no path counts. An --out
that ends in .png gets a heat map.

` + mapHelp,
		Example: `  gridpath field dungeon.txt --from S --max-cost 5 --list
  gridpath field dungeon.txt --to G --include-moves
  gridpath field arena.map --from 24,24 --out heat.png`,
		Args: needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	flags.ends.addTo(cmd, "measure from these `CELLS`: a movement range (default: the map's S)", "measure to these `CELLS`: a flow field")
	addMaxCostFlag(cmd, &flags.maxCost)
	flags.job.addTo(cmd)
	cmd.Flags().BoolVar(&flags.list, "list", false, "print a line for each cell that has a cost")
	cmd.Flags().BoolVar(&flags.includeMoves, "include-moves", false, "list each cell's first move (--to) or last move (--from) too")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the API's bands as proto3 JSON, one a line")
	addOutFlag(cmd, &flags.out, append([]string{".png"}, tableEndings...)...)
	cmd.MarkFlagsMutuallyExclusive("from", "to")
	cmd.MarkFlagsMutuallyExclusive("list", "json")
	return cmd
}

func (f *fieldFlags) run(cmd *cobra.Command, name string) (err error) {
	if f.json, err = wantsJSON(f.json, f.out); err != nil {
		return err
	}
	switch {
	case hasEnding(f.out, ".png") && (f.list || f.includeMoves || f.json):
		return errors.New("a heat map does not go with --list, --include-moves or --json")
	case f.list && f.json:
		return fmt.Errorf("--list writes CSV, so it does not go with --out %s", f.out)
	}
	j, err := f.job.open(cmd, name)
	if err != nil {
		return err
	}
	origins, targets, err := f.ends.cells(j, mapfile.MaxListCells)
	if err != nil {
		return err
	}
	request := &pb.SolveFieldRequest{Rules: j.rules, Origins: origins, MaxCost: f.maxCost, IncludeMoves: f.includeMoves}
	if f.ends.to != nil {
		request.Origins, request.Direction = targets, pb.Direction_DIRECTION_TO_ORIGINS
	}
	if len(request.Origins) == 0 {
		return errors.New("a field needs origins: give --from or --to")
	}
	return j.run(cmd, func() error {
		request.Grid = j.grid
		return writeOutput(cmd, f.out, func(w io.Writer) error { return f.write(cmd, w, j, request) })
	})
}

func (f *fieldFlags) write(cmd *cobra.Command, w io.Writer, j *job, request *pb.SolveFieldRequest) error {
	switch {
	case hasEnding(f.out, ".png"):
		return writeHeatMap(cmd, w, j, request)
	case f.json:
		return solveField(cmd, j, request, func(band *pb.SolveFieldResponse) error { return printJSON(w, band) })
	case f.list || f.includeMoves:
		return solveField(cmd, j, request, func(band *pb.SolveFieldResponse) error { return listBand(w, j.units, band) })
	}
	return solveField(cmd, j, request, func(band *pb.SolveFieldResponse) error {
		return writeRows(w, band.GetCosts(), int(band.GetWidth()), ",", formatNumber)
	})
}

// solveField passes each band to use, and shows progress.
func solveField(cmd *cobra.Command, j *job, request *pb.SolveFieldRequest, use func(*pb.SolveFieldResponse) error) error {
	width, height, err := j.size(cmd.Context())
	if err != nil {
		return err
	}
	bar := startProgress(cmd, "solving", int(width)*int(height))
	defer bar.stop()
	for band, err := range j.client.SolveField(cmd.Context(), request) {
		if err != nil {
			return err
		}
		bar.beforeOutput()
		if err := use(band); err != nil {
			return err
		}
		bar.add(len(band.GetCosts()))
	}
	bar.stop()
	return j.warnOfNoRoom(cmd, request.GetOrigins())
}

func writeHeatMap(cmd *cobra.Command, w io.Writer, j *job, request *pb.SolveFieldRequest) error {
	ground, err := j.ground(cmd.Context())
	if err != nil {
		return err
	}
	heat := render.NewField(ground, request.GetOrigins())
	err = solveField(cmd, j, request, func(band *pb.SolveFieldResponse) error {
		heat.Add(band)
		return nil
	})
	if err != nil {
		return err
	}
	return heat.WritePNG(w)
}

// listBand writes a line of CSV for each cell that has a cost. An origin's move is 0,0.
func listBand(w io.Writer, u units, band *pb.SolveFieldResponse) error {
	var lines strings.Builder
	withMoves := len(band.GetMoves()) > 0
	if band.GetFirstRow() == 0 {
		header := append(u.axes(""), "cost")
		if withMoves {
			header = append(header, "d_row", "d_col")
		}
		fmt.Fprintln(&lines, strings.Join(header, ","))
	}
	width := int(band.GetWidth())
	for i, cost := range band.GetCosts() {
		if math.IsInf(cost, 1) {
			continue
		}
		fmt.Fprintf(&lines, "%s,%s", u.format(client.Cell(int(band.GetFirstRow())+i/width, i%width)), formatNumber(cost))
		if withMoves {
			var move *pb.Offset
			if index := band.GetMoves()[i]; index >= 0 {
				move = band.GetMoveList()[index]
			}
			fmt.Fprintf(&lines, ",%d,%d", move.GetDRow(), move.GetDCol())
		}
		fmt.Fprintln(&lines)
	}
	_, err := io.WriteString(w, lines.String())
	return err
}
