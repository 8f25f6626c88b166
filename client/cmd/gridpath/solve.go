package main

import (
	"github.com/spf13/cobra"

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
func (f *pathFlags) run(cmd *cobra.Command, name string, work func(*job, *pb.SolveRequest) error) error {
	j, err := f.job.open(cmd, name)
	if err != nil {
		return err
	}
	query, err := f.query.build(j)
	if err != nil {
		return err
	}
	return j.run(cmd, func() error {
		options, err := f.result.options(cmd, j)
		if err != nil {
			return err
		}
		return work(j, &pb.SolveRequest{Grid: j.grid, Rules: j.rules, Query: query, Options: options})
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
			return flags.run(cmd, args[0], func(j *job, request *pb.SolveRequest) error {
				result, err := solveAndDraw(cmd, j, request, out)
				if err != nil {
					return err
				}
				return flags.result.print(cmd.OutOrStdout(), j.units, request, result)
			})
		},
	}
	flags.addTo(cmd)
	addSolveOutFlag(cmd, &out)
	return cmd
}

func solve(cmd *cobra.Command, j *job, request *pb.SolveRequest) (*pb.Result, error) {
	return withSpinner(cmd, "searching", func() (*pb.Result, error) { return j.client.Solve(cmd.Context(), request) })
}
