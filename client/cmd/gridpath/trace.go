package main

import (
	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/picture"
	"example.com/gridpath/client/internal/report"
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
			return flags.run(cmd, args[0], func(j *job.Job, request *pb.SolveRequest) error {
				result, err := tracing.show(cmd, j, request, flags.result.json)
				switch {
				case err != nil:
					return err
				case flags.result.json:
					return verdict(result)
				}
				return flags.result.print(cmd.OutOrStdout(), j.Units, request, result)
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
func (f *traceFlags) show(cmd *cobra.Command, j *job.Job, request *pb.SolveRequest, asJSON bool) (*pb.Result, error) {
	trace := &pb.TraceRequest{
		Grid: request.GetGrid(), Rules: request.GetRules(), Query: request.GetQuery(), Options: request.GetOptions(),
		BatchSize: f.batchSize,
	}
	if f.views != (traceViews{}) {
		drawOnlyIfAsked(cmd, trace.GetOptions())
		result, err := picture.Trace(cmd.Context(), j, trace, f.views.out, f.views.watch)
		if err == nil && asJSON {
			err = report.ResultJSON(cmd.OutOrStdout(), j.Units, result)
		}
		return result, err
	}
	events := j.Client.Trace(cmd.Context(), trace)
	if asJSON {
		return report.TraceJSON(cmd.OutOrStdout(), j.Units, events)
	}
	return report.TraceText(cmd.OutOrStdout(), j.Units, events)
}

// traceViews are the ways to see a trace, other than printing it.
type traceViews struct {
	out   string
	watch bool
}

func (v *traceViews) addTo(cmd *cobra.Command) {
	addPictureOutFlag(cmd, &v.out,
		"write the search to this `FILE`: an animated .gif, a .png coloured by order, .jsonl, or a .trace.yaml for Posthoc",
		".gif", ".png", ".jsonl", picture.PosthocEnding)
	cmd.Flags().BoolVar(&v.watch, "watch", false, "replay the search in the terminal, with pause, step and speed")
	cmd.MarkFlagsMutuallyExclusive("watch", "json")
}
