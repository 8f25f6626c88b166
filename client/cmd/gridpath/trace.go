package main

import (
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	pb "example.com/gridpath/gen/gridpath/v1"
)

func newTraceCommand() *cobra.Command {
	var flags pathFlags
	var tracing traceFlags
	cmd := &cobra.Command{
		Use:   "trace MAP",
		Short: "Show a search, expansion by expansion",
		Long: `Search as solve does, and print every state as it leaves the frontier. With --json,
the lines are one {"started"}, an {"expansion"} for each state, and one {"result"}.

` + mapHelp,
		Example: `  gridpath trace dungeon.txt
  gridpath trace dungeon.txt --watch
  gridpath trace dungeon.txt --out search.gif
  gridpath trace 7x7 --moves death-knight --from 6,6 --to 0,1 --algorithm bfs
  gridpath trace dungeon.txt --json | jq -c '.expansion // empty | [.row, .col, .cost]'`,
		Args: needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args[0], func(j *job, request *pb.SolveRequest) error {
				result, err := tracing.show(cmd, j, request, flags.result.json)
				switch {
				case err != nil:
					return err
				case flags.result.json:
					return verdict(result)
				}
				return flags.result.print(cmd.OutOrStdout(), j.units, request, result)
			})
		},
	}
	flags.addTo(cmd)
	tracing.addTo(cmd)
	return cmd
}

// traceFlags say how to show a trace.
type traceFlags struct {
	batchSize int32
	views     traceViews
}

func (f *traceFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Int32Var(&f.batchSize, "batch-size", 0, "the most expansions in one message of the trace (default: the server's choice)")
	f.views.addTo(cmd)
}

// show traces a request, and returns its result. Only JSON includes the result.
func (f *traceFlags) show(cmd *cobra.Command, j *job, request *pb.SolveRequest, asJSON bool) (*pb.Result, error) {
	trace := &pb.TraceRequest{
		Grid: request.GetGrid(), Rules: request.GetRules(), Query: request.GetQuery(), Options: request.GetOptions(),
		BatchSize: f.batchSize,
	}
	if f.views != (traceViews{}) {
		result, err := f.views.show(cmd, j, trace)
		if err == nil && asJSON {
			err = printResultJSON(cmd.OutOrStdout(), j.units, result)
		}
		return result, err
	}
	events := j.client.Trace(cmd.Context(), trace)
	if asJSON {
		return printTraceJSON(cmd.OutOrStdout(), j.units, events)
	}
	return printTraceText(cmd.OutOrStdout(), j.units, events)
}

// printTrace writes each event as soon as it arrives, and returns the result.
func printTrace(w io.Writer, events iter.Seq2[*pb.TraceResponse, error], write func(io.Writer, *pb.TraceResponse) error) (*pb.Result, error) {
	var result *pb.Result
	for event, err := range events {
		if err != nil {
			return nil, err
		}
		if err := writeBuffered(w, func(w io.Writer) error { return write(w, event) }); err != nil {
			return nil, err
		}
		result = event.GetResult()
	}
	return result, nil
}

func printTraceJSON(w io.Writer, u units, events iter.Seq2[*pb.TraceResponse, error]) (*pb.Result, error) {
	return printTrace(w, events, func(w io.Writer, event *pb.TraceResponse) error {
		if event.GetStarted() != nil {
			return printJSON(w, event)
		}
		for _, expansion := range event.GetBatch().GetExpansions() {
			object, err := marshalJSON(expansion)
			if err != nil {
				return err
			}
			fmt.Fprintf(w, "{\"expansion\":%s}\n", object)
		}
		if result := event.GetResult(); result != nil {
			object, err := marshalResult(u, result)
			if err != nil {
				return err
			}
			fmt.Fprintf(w, "{\"result\":%s}\n", object)
		}
		return nil
	})
}

func printTraceText(w io.Writer, u units, events iter.Seq2[*pb.TraceResponse, error]) (*pb.Result, error) {
	const columns = "%6v  %-11v %-6v %9v %9v %7v %9v"
	var moves []*pb.Offset
	return printTrace(w, events, func(w io.Writer, event *pb.TraceResponse) error {
		if started := event.GetStarted(); started != nil {
			moves = started.GetMoves()
			fmt.Fprintf(w, "%s on %d × %d, %s\n", enumName(started.GetAlgorithm()), started.GetWidth(), started.GetHeight(), count(len(moves), "move"))
			fmt.Fprintf(w, columns+"  discovered\n", "step", "at", "move", "cost", "estimate", "parent", "frontier")
		}
		for _, e := range event.GetBatch().GetExpansions() {
			move := "-"
			if index := int(e.GetMove()); e.Move != nil && index < len(moves) {
				move = fmt.Sprintf("%d,%d", moves[index].GetDRow(), moves[index].GetDCol())
			}
			place := u.format(&pb.Cell{Row: e.GetRow(), Col: e.GetCol()})
			fmt.Fprintf(w, columns, e.GetStep(), place, move, brief(e.GetCost()), brief(e.GetEstimate()), e.GetParentStep(), e.GetFrontierSize())
			for _, found := range e.GetDiscovered() {
				fmt.Fprintf(w, "  %s=%s", u.format(&pb.Cell{Row: found.GetRow(), Col: found.GetCol()}), brief(found.GetCost()))
			}
			fmt.Fprintln(w)
		}
		return nil
	})
}

// brief rounds a cost so that a trace's columns line up.
func brief(cost float64) string {
	if cost < 0.1 {
		return strconv.FormatFloat(cost, 'g', 3, 64)
	}
	return formatNumber(math.Round(cost*1000) / 1000)
}
