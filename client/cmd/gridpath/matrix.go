package main

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	pb "example.com/gridpath/gen/gridpath/v1"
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

// A matrix holds costs[source][target].
type matrix struct {
	sources, targets []*pb.Cell
	costs            [][]float64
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
	var m matrix
	if m.sources, m.targets, err = f.ends.cells(j, maxMatrixSide); err != nil {
		return err
	}
	if f.ends.to == nil && (f.ends.from != nil || len(m.targets) == 0) {
		m.targets = m.sources
	}
	if len(m.sources) == 0 || len(m.targets) == 0 {
		return errors.New("a matrix needs sources and targets: give --from, and --to if they differ")
	}
	return j.run(cmd, func() error {
		return writeOutput(cmd, f.out, func(w io.Writer) error {
			if err := m.solve(cmd, j, f.maxCost); err != nil {
				return err
			}
			if err := j.warnOfNoRoom(cmd, slices.Concat(m.sources, m.targets)); err != nil {
				return err
			}
			if asJSON {
				return m.writeJSON(w, j.units)
			}
			return m.writeCSV(w, j.units)
		})
	})
}

// solve fills in the costs, in as many calls as the server's limit needs.
func (m *matrix) solve(cmd *cobra.Command, j *job, maxCost *float64) error {
	limits, err := j.client.Limits(cmd.Context())
	if err != nil {
		return err
	}
	rows, cols := tileSize(len(m.sources), len(m.targets), int(limits.GetMaxMatrixEntries()))
	total := len(m.sources) * len(m.targets)
	if total == rows*cols {
		total = unknownTotal
	}
	bar := startProgress(cmd, "solving", total)
	defer bar.stop()
	for sources := range slices.Chunk(m.sources, rows) {
		band := make([][]float64, len(sources))
		for targets := range slices.Chunk(m.targets, cols) {
			tile, err := j.client.SolveMatrix(cmd.Context(), &pb.SolveMatrixRequest{
				Grid: j.grid, Rules: j.rules, Sources: sources, Targets: targets, MaxCost: maxCost,
			})
			if err != nil {
				return err
			}
			for i, costs := range tile {
				band[i] = append(band[i], costs...)
			}
			bar.add(len(sources) * len(targets))
		}
		m.costs = append(m.costs, band...)
	}
	return nil
}

// tileSize is how much of a matrix one call asks for. The server searches once for
// each cell of a call's shorter side, so the longer side is kept whole if it can be.
func tileSize(sources, targets, limit int) (rows, cols int) {
	if sources > targets {
		cols, rows = tileSize(targets, sources, limit)
		return rows, cols
	}
	cols = max(1, min(targets, limit))
	return max(1, min(sources, limit/cols)), cols
}

func (m *matrix) writeCSV(w io.Writer, u units) error {
	table := csv.NewWriter(w)
	header := []string{"from"}
	for _, target := range m.targets {
		header = append(header, u.format(target))
	}
	_ = table.Write(header) // Error reports it
	for i, costs := range m.costs {
		row := []string{u.format(m.sources[i])}
		for _, cost := range costs {
			row = append(row, formatNumber(cost))
		}
		_ = table.Write(row)
	}
	table.Flush()
	return table.Error()
}

func (m *matrix) writeJSON(w io.Writer, u units) error {
	costs := make([][]*float64, len(m.costs))
	for i, row := range m.costs {
		costs[i] = make([]*float64, len(row))
		for k := range row {
			if !math.IsInf(row[k], 1) {
				costs[i][k] = &row[k]
			}
		}
	}
	return json.NewEncoder(w).Encode(struct {
		Sources []map[string]float64 `json:"sources"`
		Targets []map[string]float64 `json:"targets"`
		Costs   [][]*float64         `json:"costs"`
	}{u.objects(m.sources), u.objects(m.targets), costs})
}
