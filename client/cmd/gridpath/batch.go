package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/batch"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/outfile"
	"example.com/gridpath/client/internal/report"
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
	f.result.json, err = wantsJSON(f.result.json, f.out)
	if err != nil {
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
	list, err := batch.Load(queriesName, cmd.InOrStdin(), j.Units, terms)
	if err != nil {
		return err
	}
	return runJob(cmd, j, func() error {
		return outfile.Write(cmd.OutOrStdout(), f.out, func(w io.Writer) error { return f.answer(cmd, w, j, list) })
	})
}

func (f *batchFlags) answer(cmd *cobra.Command, w io.Writer, j *job.Job, list *batch.List) error {
	options := &pb.Options{Algorithm: f.result.algorithm, PathFormat: f.result.pathFormat, Draw: f.result.draw, Smooth: f.result.smooth}
	if !f.result.json {
		options.PathFormat = cmp.Or(options.PathFormat, pb.PathFormat_PATH_FORMAT_NONE)
	}
	bar := consoleOf(cmd).StartProgress("solving", list.Len())
	defer bar.Stop()
	table := csv.NewWriter(w)
	defer table.Flush()
	return list.Solve(cmd.Context(), j, options, func(index int, result *pb.Result) error {
		bar.Add(1)
		bar.BeforeOutput()
		if f.result.json {
			return report.ResultJSON(w, j.Units, result)
		}
		names, values := report.BatchRow(j.Units, list.Line(index), result, f.result.details(j.Rules), j.HasBody())
		if index == 0 {
			_ = table.Write(names) // the next write reports the same error
		}
		return table.Write(values)
	})
}
