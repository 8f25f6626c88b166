package main

import (
	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/export"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/picture"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// pathFlags are the flags that solve and trace share.
type pathFlags struct {
	query  queryFlags
	job    jobFlags
	result resultFlags
}

func (f *pathFlags) addTo(cmd *cobra.Command) {
	f.query.addTo(cmd)
	f.job.addTo(cmd)
	f.result.addTo(cmd)
}

// run makes the request for MAP, and hands it to work while the job is connected.
func (f *pathFlags) run(cmd *cobra.Command, name string, work func(*job.Job, *pb.SolveRequest) error) error {
	j, err := f.job.open(cmd, name)
	if err != nil {
		return err
	}
	query, err := f.query.build(j)
	if err != nil {
		return err
	}
	return runJob(cmd, j, func() error {
		options, err := f.result.options(cmd, j)
		if err != nil {
			return err
		}
		return work(j, &pb.SolveRequest{Grid: j.Grid, Rules: j.Rules, Query: query, Options: options})
	})
}

func newSolveCommand() *cobra.Command {
	var flags pathFlags
	var out string
	cmd := &cobra.Command{
		Use:   "solve MAP",
		Short: "Find a cheapest path",
		Long:  "Find a cheapest path, print its cost and draw it. The exit code is 1 if there is none.\n\n" + mapHelp,
		Example: `  gridpath solve dungeon.txt
  gridpath solve dungeon.txt --out path.svg
  gridpath solve arena.map --from 11,1 --to 45,47 --moves octile --json
  gridpath solve 8x8 --moves knight --from 0,0 --to 7,7
  echo '[[0,0,1],[1,0,0]]' | gridpath solve - --wall 1 --from 0,0 --to 1,2 --turn-cost 5
  gridpath solve office.yaml --metres --from -1.5,0 --to 2,1 --moves octile --radius 0.2`,
		Args: needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args[0], func(j *job.Job, request *pb.SolveRequest) error {
				result, err := solveAndDraw(cmd, j, request, out)
				if err != nil {
					return err
				}
				return flags.result.print(cmd.OutOrStdout(), j.Units, request, result)
			})
		},
	}
	flags.addTo(cmd)
	addPictureOutFlag(cmd, &out, "draw the map and the path in this `FILE`, .png or .svg, or write the path as .geojson", ".png", ".svg", ".geojson")
	return cmd
}

// solveAndDraw solves a request, and draws it in the file out unless that is "".
func solveAndDraw(cmd *cobra.Command, j *job.Job, request *pb.SolveRequest, out string) (*pb.Result, error) {
	if out == "" {
		return j.Solve(cmd.Context(), request)
	}
	drawOnlyIfAsked(cmd, request.GetOptions())
	if export.IsRoute(out) {
		return export.Route(cmd.Context(), j, request, out)
	}
	return picture.Path(cmd.Context(), j, request, out)
}

// drawOnlyIfAsked drops the default drawing in text, where there is a picture instead.
func drawOnlyIfAsked(cmd *cobra.Command, options *pb.Options) {
	options.Draw = options.GetDraw() && cmd.Flags().Changed("draw")
}
