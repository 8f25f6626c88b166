// Package matrix fills in and writes a table of costs that may be past a server's limit.
package matrix

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"slices"

	"example.com/gridpath/client/internal/console"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/internal/wording"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// A Matrix holds costs[source][target].
type Matrix struct {
	Sources, Targets []*pb.Cell
	costs            [][]float64
}

// Solve fills in the costs, in as many calls as the server's limit needs.
func (m *Matrix) Solve(ctx context.Context, j *job.Job, maxCost *float64) error {
	limits, err := j.Client.Limits(ctx)
	if err != nil {
		return err
	}
	rows, cols := tileSize(len(m.Sources), len(m.Targets), int(limits.GetMaxMatrixEntries()))
	total := len(m.Sources) * len(m.Targets)
	if total == rows*cols {
		total = console.UnknownTotal
	}
	bar := j.Console.StartProgress("solving", total)
	defer bar.Stop()
	for sources := range slices.Chunk(m.Sources, rows) {
		band := make([][]float64, len(sources))
		for targets := range slices.Chunk(m.Targets, cols) {
			tile, err := j.Client.SolveMatrix(ctx, &pb.SolveMatrixRequest{
				Grid: j.Grid, Rules: j.Rules, Sources: sources, Targets: targets, MaxCost: maxCost,
			})
			if err != nil {
				return err
			}
			for i, costs := range tile {
				band[i] = append(band[i], costs...)
			}
			bar.Add(len(sources) * len(targets))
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

// WriteCSV writes a row for each source, with inf where no path counts.
func (m *Matrix) WriteCSV(w io.Writer, u notation.Units) error {
	table := csv.NewWriter(w)
	header := []string{"from"}
	for _, target := range m.Targets {
		header = append(header, u.Format(target))
	}
	_ = table.Write(header) // Error reports it
	for i, costs := range m.costs {
		row := []string{u.Format(m.Sources[i])}
		for _, cost := range costs {
			row = append(row, wording.Number(cost))
		}
		_ = table.Write(row)
	}
	table.Flush()
	return table.Error()
}

// WriteJSON writes one object, with null where no path counts.
func (m *Matrix) WriteJSON(w io.Writer, u notation.Units) error {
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
	}{u.Objects(m.Sources), u.Objects(m.Targets), costs})
}
