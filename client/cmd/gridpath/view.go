package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/viewer"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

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
the first and last cells where the agent fits.

` + mapHelp,
		Example: `  gridpath view
  gridpath view arena.map --from 11,1 --to 45,47 --moves octile
  gridpath view office.yaml --moves octile --radius 0.2m --no-browser --port 8080`,
		Args: needsArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.smooth {
				return errors.New("the playground cannot show smoothing; trace --out and trace --watch can")
			}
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
	cmd.Flags().BoolVar(&flags.smooth, "smooth", false, "is refused by name, and not as an unknown flag")
	cmd.Flags().Lookup("smooth").Hidden = true
	return cmd
}

// request returns what the page should open on, or nil for its own example.
func (f *viewFlags) request(cmd *cobra.Command, args []string) (*pb.TraceRequest, error) {
	if len(args) == 0 {
		return nil, refuseMapFlags(cmd)
	}
	j, err := f.job.open(cmd, args[0])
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
	request := &pb.TraceRequest{Grid: grid, Rules: j.Rules, Query: query, Options: &pb.Options{Algorithm: f.algorithm}}
	if j.HasBody() {
		return request, viewer.PlaceEnds(cmd.Context(), request)
	}
	return request, nil
}

func refuseMapFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "port" && flag.Name != "no-browser" {
			err = fmt.Errorf("--%s needs a MAP, such as 32x24 for an open board", flag.Name)
		}
	})
	return err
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
	if unshown := job.Features(grid, j.Rules); len(unshown) > 0 {
		return nil, fmt.Errorf("the playground cannot show %s; trace --out and trace --watch can", strings.Join(unshown, ", "))
	}
	return grid, viewer.CheckSize(grid)
}
