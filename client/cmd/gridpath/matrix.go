package main

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/matrix"
	"example.com/gridpath/client/internal/outfile"
)

// maxMatrixSide is past the API's limit on a list, as a matrix is split into calls.
const maxMatrixSide = 1_000_000

type matrixFlags struct {
	ends    endFlags
	maxCost *float64
	job     jobFlags
	json    bool
	out     string
}

func newMatrixCommand() *cobra.Command {
	var flags matrixFlags
	cmd := &cobra.Command{
		Use:   "matrix MAP",
		Short: "Give the cost from every source to every target",
		Long: `Print a table with a row for each source and a column for each target. Where no path
counts, CSV has inf and JSON has null.

` + mapHelp,
		Example: `  gridpath matrix dungeon.txt --from 1,1 --from 3,5 --to 9,2 --to G
  gridpath matrix warehouse.map --from @stations.csv --json --out costs.json`,
		Args: needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	flags.ends.addTo(cmd, "the source `CELLS` (default: the map's S)", "the target `CELLS` (default: those of --from, or else the map's G or E)")
	addMaxCostFlag(cmd, &flags.maxCost)
	flags.job.addTo(cmd)
	cmd.Flags().BoolVar(&flags.json, "json", false, `print {"sources", "targets", "costs"}, with costs as an array of rows`)
	addOutFlag(cmd, &flags.out, tableEndings...)
	return cmd
}

func (f *matrixFlags) run(cmd *cobra.Command, name string) error {
	asJSON, err := wantsJSON(f.json, f.out)
	if err != nil {
		return err
	}
	j, err := f.job.open(cmd, name)
	if err != nil {
		return err
	}
	var m matrix.Matrix
	m.Sources, m.Targets, err = f.ends.cells(j, maxMatrixSide)
	if err != nil {
		return err
	}
	if f.ends.to == nil && (f.ends.from != nil || len(m.Targets) == 0) {
		m.Targets = m.Sources
	}
	if len(m.Sources) == 0 || len(m.Targets) == 0 {
		return errors.New("a matrix needs sources and targets: give --from, and --to if they differ")
	}
	return runJob(cmd, j, func() error {
		return outfile.Write(cmd.OutOrStdout(), f.out, func(w io.Writer) error {
			if err := m.Solve(cmd.Context(), j, f.maxCost); err != nil {
				return err
			}
			if err := warnOfNoRoom(cmd.Context(), j, slices.Concat(m.Sources, m.Targets)); err != nil {
				return err
			}
			if asJSON {
				return m.WriteJSON(w, j.Units)
			}
			return m.WriteCSV(w, j.Units)
		})
	})
}
