package main

import (
	"fmt"
	"net"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server"
)

// The largest board that the page takes.
const (
	maxViewCells = 4096 * 4096
	maxViewSide  = 16384
)

type viewFlags struct {
	query     queryFlags
	job       jobFlags
	algorithm pb.Algorithm
	port      uint16
	noBrowser bool
}

func newViewCommand() *cobra.Command {
	var flags viewFlags
	cmd := &cobra.Command{
		Use:   "view [MAP]",
		Short: "Open the playground, to edit a map and watch searches in a browser",
		Long: `Open the playground, to edit a map and watch searches in a browser. It is served on
this machine alone until Ctrl-C, and changes no file. Ends that are not given go in
the first and last open cells.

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
			return flags.serve(cmd, request)
		},
	}
	flags.query.addTo(cmd)
	flags.job.addTo(cmd)
	addAlgorithmFlag(cmd, &flags.algorithm)
	cmd.Flags().Uint16Var(&flags.port, "port", 0, "listen on this `PORT` of 127.0.0.1 (default: any that is free)")
	cmd.Flags().BoolVar(&flags.noBrowser, "no-browser", false, "only print the address")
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
	return &pb.TraceRequest{Grid: grid, Rules: j.rules, Query: query, Options: &pb.Options{Algorithm: f.algorithm}}, err
}

func refuseMapFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "port" && flag.Name != "no-browser" {
			err = fmt.Errorf("--%s needs a MAP, such as 32x24 for an open board", flag.Name)
		}
	})
	return err
}

// viewableGrid returns the job's grid itself, from the store or --addr if MAP is an id.
func viewableGrid(cmd *cobra.Command, j *job) (*pb.Grid, error) {
	grid := j.source.Grid
	if grid.GetId() != "" {
		err := j.run(cmd, func() (err error) {
			grid, err = j.inlineGrid(cmd.Context())
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if width, height := int64(grid.GetWidth()), int64(grid.GetHeight()); width*height > maxViewCells || max(width, height) > maxViewSide {
		return nil, fmt.Errorf("a map of %d × %d is past the playground's limit of %d cells, and %d on a side; trace --out draws any size",
			width, height, maxViewCells, maxViewSide)
	}
	return grid, nil
}

// serve runs the playground until the command is interrupted.
func (f *viewFlags) serve(cmd *cobra.Command, request *pb.TraceRequest) error {
	ctx := cmd.Context()
	own, err := server.New(ctx, server.Config{StoreURL: "mem://"})
	if err != nil {
		return err
	}
	defer own.Shutdown(ctx) //nolint:errcheck // Ctrl-C has ended ctx, so the page's calls are cut off
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(f.port))))
	if err != nil {
		return fmt.Errorf("--port: %w", err)
	}
	served := make(chan error, 1)
	go func() { served <- own.ServeWeb(listener) }()

	address := "http://" + listener.Addr().String() + "/"
	if request != nil {
		err := withClient(func(c *client.Client) error {
			fragment, err := playgroundFragment(ctx, c, request)
			address += "#" + fragment
			return err
		}, "passthrough:///"+listener.Addr().String(), client.WithPlaintext())
		if err != nil {
			return err
		}
	}
	fmt.Fprintln(cmd.OutOrStdout(), address)
	if !f.noBrowser && openBrowser(address) == nil {
		warn(cmd, "opening the playground in a browser; Ctrl-C stops it")
	} else {
		warn(cmd, "open that address in a browser; Ctrl-C stops the playground")
	}

	select {
	case err := <-served:
		return err
	case <-ctx.Done():
		return nil
	}
}
