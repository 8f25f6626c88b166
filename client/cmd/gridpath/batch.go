package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	pb "example.com/gridpath/gen/gridpath/v1"
)

type batchFlags struct {
	terms  termFlags
	job    jobFlags
	result resultFlags
	out    string
}

func newBatchCommand() *cobra.Command {
	var flags batchFlags
	cmd := &cobra.Command{
		Use:   "batch MAP QUERIES",
		Short: "Answer a file of queries, on all cores",
		Long: `Answer many queries about one map, in order, as CSV or JSON Lines.

QUERIES is a file, or - for standard input. Each line is from_row,from_col,to_row,to_col
(with --metres, from_x,from_y,to_x,to_y), or else each is the API's Query as JSON.
Flags such as --max-cost apply to the queries that do not say otherwise.

` + mapHelp,
		Example: `  gridpath batch dungeon.txt trips.csv --moves octile
  echo '{"start":{"row":1,"col":1},"goal":{"row":3,"col":5}}' | gridpath batch dungeon.txt - --json`,
		Args: needsArgs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0], args[1]) },
	}
	flags.terms.addTo(cmd)
	flags.job.addTo(cmd)
	flags.result.addTo(cmd)
	addOutFlag(cmd, &flags.out, tableEndings...)
	return cmd
}

func (f *batchFlags) run(cmd *cobra.Command, mapName, queriesName string) (err error) {
	if mapName == "-" && queriesName == "-" {
		return errors.New("MAP and QUERIES cannot both be standard input")
	}
	if f.result.json, err = wantsJSON(f.result.json, f.out); err != nil {
		return err
	}
	if f.result.draw && !f.result.json {
		return errors.New("--draw needs --json, as a drawing does not fit in CSV")
	}
	j, err := f.job.open(cmd, mapName)
	if err != nil {
		return err
	}
	terms, err := f.terms.build(j)
	if err != nil {
		return err
	}
	list, err := loadQueries(cmd, queriesName, j.units, terms)
	if err != nil {
		return err
	}
	return j.run(cmd, func() error {
		return writeOutput(cmd, f.out, func(w io.Writer) error { return f.answer(cmd, w, j, list) })
	})
}

func (f *batchFlags) answer(cmd *cobra.Command, w io.Writer, j *job, list *queryList) error {
	options := &pb.Options{Algorithm: f.result.algorithm, PathFormat: f.result.pathFormat, Draw: f.result.draw}
	if !f.result.json {
		options.PathFormat = cmp.Or(options.PathFormat, pb.PathFormat_PATH_FORMAT_NONE)
	}
	bar := startProgress(cmd, "solving", len(list.queries))
	defer bar.stop()
	table := csv.NewWriter(w)
	defer table.Flush()
	return list.solve(cmd.Context(), j, options, func(index int, result *pb.Result) error {
		bar.add(1)
		bar.beforeOutput()
		if f.result.json {
			return printResultJSON(w, j.units, result)
		}
		names, values := f.columns(j, list.lines[index], result)
		if index == 0 {
			_ = table.Write(names) // the next write reports the same error
		}
		return table.Write(values)
	})
}

// columns lays a result out as a row of CSV.
func (f *batchFlags) columns(j *job, line int, result *pb.Result) (names, values []string) {
	add := func(name string, value any) { names, values = append(names, name), append(values, fmt.Sprint(value)) }
	add("line", line)
	add("outcome", enumName(result.GetOutcome()))
	add("partial", result.GetPartial())
	add("cost", formatNumber(*cmp.Or(result.Cost, new(math.Inf(1)))))
	add("steps", result.GetSteps())
	add("turns", result.GetTurns())
	if f.result.pathFormat != 0 {
		add("path", listPath(j.units, result.GetPath(), false))
	}
	if stats := result.GetStats(); f.result.stats {
		add("engine", printable(stats.GetEngine()))
		add("expanded", stats.GetExpanded())
		add("seconds", formatNumber(stats.GetDuration().AsDuration().Seconds()))
	}
	if j.hasBody() {
		add("no_room", result.GetNoRoom())
	}
	return names, values
}
