package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/viewer"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server"
)

const defaultBoard = "32x24"

type viewFlags struct {
	query             queryFlags
	job               jobFlags
	algorithm         pb.Algorithm
	port              uint16
	noBrowser, smooth bool
}

func newViewCommand() *cobra.Command {
	var flags viewFlags
	cmd := &cobra.Command{
		Use:   "view [MAP]",
		Short: "Open the playground, to edit a map and watch searches in a browser",
		Long: `Open the playground, to edit a map and watch searches in a browser. It is served on
this machine alone until Ctrl-C, and changes no file. Ends that are not given go in
the first and last cells where the agent fits. With no MAP it opens on an example or,
given any rules or ends, on an open board of ` + defaultBoard + `.

` + mapHelp,
		Example: `  gridpath view
  gridpath view arena.map --from 11,1 --to 45,47 --moves octile
  gridpath view office.yaml --moves octile --radius 0.2m --no-browser --port 8080`,
		Args: needsArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := flags.request(cmd, args)
			if err != nil {
				return err
			}
			return viewer.Serve(cmd.Context(), consoleOf(cmd), request, flags.port, !flags.noBrowser)
		},
	}
	flags.query.addTo(cmd)
	flags.job.addTo(cmd)
	addAlgorithmFlag(cmd, &flags.algorithm)
	cmd.Flags().Uint16Var(&flags.port, "port", 0, "listen on this `PORT` of 127.0.0.1 (default: any that is free)")
	cmd.Flags().BoolVar(&flags.noBrowser, "no-browser", false, "only print the address")
	addSmoothFlag(cmd, &flags.smooth)
	return cmd
}

// request returns what the page should open on, or nil for its own example.
func (f *viewFlags) request(cmd *cobra.Command, args []string) (*pb.SolveRequest, error) {
	name, err := mapToView(cmd, args)
	if name == "" {
		return nil, err
	}
	j, err := f.job.open(cmd, name)
	if err != nil {
		return nil, err
	}
	query, err := f.query.terms.build(j)
	if err != nil {
		return nil, err
	}
	starts, goals, err := f.query.ends.cells(j, mapfile.MaxListCells)
	switch {
	case err != nil:
		return nil, err
	case len(starts) > 1:
		return nil, fmt.Errorf("there are %d starts: give one with --from", len(starts))
	case len(starts) == 1:
		query.Start = starts[0]
	}
	query.Goals = goals

	grid, err := viewableGrid(cmd, j)
	if err != nil {
		return nil, err
	}
	request := &pb.SolveRequest{Grid: grid, Rules: j.Rules, Query: query, Options: &pb.Options{Algorithm: f.algorithm, Smooth: f.smooth}}
	if j.HasBody() {
		return request, viewer.PlaceEnds(cmd.Context(), request)
	}
	return request, nil
}

// mapToView returns MAP, or an open board if flags describe a search without one, or else "".
func mapToView(cmd *cobra.Command, args []string) (name string, _ error) {
	if len(args) > 0 {
		return args[0], nil
	}
	for _, flag := range slices.Concat(readingFlags, []string{"heights", "heights-labels", "metres", "assume-metres"}) {
		if cmd.Flags().Changed(flag) {
			return "", fmt.Errorf("--%s needs a MAP", flag)
		}
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Name != "port" && flag.Name != "no-browser" {
			name = defaultBoard
		}
	})
	return name, nil
}

// viewableGrid returns the job's grid itself, from the store or --addr if MAP is an id or a name.
func viewableGrid(cmd *cobra.Command, j *job.Job) (grid *pb.Grid, err error) {
	inline := func() (err error) {
		grid, err = j.InlineGrid(cmd.Context())
		return err
	}
	if j.Source.IsStored() {
		err = runJob(cmd, j, inline)
	} else {
		err = inline()
	}
	if err != nil {
		return nil, err
	}
	if err := server.CheckPlaygroundGrid(grid); err != nil {
		return nil, fmt.Errorf("%w; trace --out draws any size", err)
	}
	return grid, nil
}
