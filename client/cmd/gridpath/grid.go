package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/console"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/outfile"
	"example.com/gridpath/client/internal/report"
	"example.com/gridpath/client/internal/wording"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func newGridCommand() *cobra.Command {
	return newGroupCommand("grid", "Store maps, so that any command can take an id for MAP",
		newGridPutCommand(), newGridGetCommand(), newGridListCommand(), newGridRemoveCommand(), newPrepareCommand(`grid prepare "$id"`))
}

func newGridPutCommand() *cobra.Command {
	var maps mapFlags
	cmd := &cobra.Command{
		Use:   "put MAP",
		Short: "Store a map and print its id",
		Long: `Store a map and print its id, which is a hash of all that is kept: its values,
heights, shape and frame, but not S and G. For a name, this keeps the map as it is now.`,
		Example: `  id=$(gridpath grid put dungeon.txt)
  gridpath solve "$id" --from 1,1 --to 3,5`,
		Args: needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := maps.load(cmd, args[0])
			if err != nil {
				return err
			}
			warnOfLostFrame(cmd, m)
			if m.Grid.GetId() != "" {
				return errors.New("that is an id already: give a file")
			}
			return withServer(cmd, usersStore, func(c *client.Client) error {
				if m.IsStored() {
					if m.Grid, _, err = c.Fetch(cmd.Context(), m.Grid); err != nil {
						return err
					}
				}
				id, err := job.PutGrid(cmd.Context(), consoleOf(cmd), c, m.Grid)
				if err != nil {
					return err
				}
				_, err = fmt.Fprintln(cmd.OutOrStdout(), wording.Printable(id))
				return err
			})
		},
	}
	maps.addTo(cmd)
	return cmd
}

func newGridGetCommand() *cobra.Command {
	return newGetCommand("get ID", "stored grid", `grid get "$id"`, func(id string) (*pb.Grid, error) { return client.Stored(id), nil })
}

func newGetCommand(use, subject, example string, refer func(argument string) (*pb.Grid, error)) *cobra.Command {
	var out string
	var whole bool
	cmd := &cobra.Command{
		Use:   use,
		Short: "Print a " + subject,
		Long: `Print a ` + subject + `: as text if it has only walls and plain ground, and otherwise as a
JSON array of rows. A file that ends in .csv or .json gets that format. In numbers,
0 is the wall, so read them again with --wall 0. Real weights are printed as CSV, with inf
for a wall. Only --api has the heights, layout, wraps, links and frame.`,
		Example: fmt.Sprintf("  gridpath %s\n  gridpath %[1]s --out copy.txt", example),
		Args:    needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			reference, err := refer(args[0])
			if whole && outfile.HasEnding(out, ".csv") {
				err = fmt.Errorf("--api does not go with --out %s, which names a CSV file", out)
			}
			if err != nil {
				return err
			}
			return withServer(cmd, usersStore, func(c *client.Client) error {
				grid, err := console.WithSpinner(consoleOf(cmd), "fetching", func() (*pb.Grid, error) {
					grid, _, err := c.Fetch(cmd.Context(), reference)
					return grid, err
				})
				if err != nil {
					return err
				}
				if whole {
					return outfile.Write(cmd.OutOrStdout(), out, func(w io.Writer) error { return report.JSON(w, grid) })
				}
				if lost := slices.DeleteFunc(job.Features(grid, nil), func(name string) bool { return name == job.RealWeights }); len(lost) > 0 {
					consoleOf(cmd).Warn("this leaves out the map's %s; --api prints all of it", strings.Join(lost, ", "))
				}
				return outfile.Write(cmd.OutOrStdout(), out, func(w io.Writer) error { return report.Grid(w, grid, out) })
			})
		},
	}
	cmd.Flags().BoolVar(&whole, "api", false, "print the API's Grid as proto3 JSON, with all that is stored")
	addOutFlag(cmd, &out, ".txt", ".csv", ".json")
	return cmd
}

func newGridListCommand() *cobra.Command {
	return newListCommand("grid", "List the stored grids, with their sizes", (*client.Client).ListGrids, func(g *pb.StoredGrid) string {
		return fmt.Sprintf("%s  %dx%d", g.GetId(), g.GetWidth(), g.GetHeight())
	})
}

func newListCommand[Entry proto.Message](
	group, short string, list func(*client.Client, context.Context) iter.Seq2[Entry, error], describe func(Entry) string,
) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "ls",
		Short:   short,
		Example: "  gridpath " + group + " ls",
		Args:    needsArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withServer(cmd, usersStore, func(c *client.Client) error {
				for entry, err := range list(c, cmd.Context()) {
					switch {
					case err != nil:
					case asJSON:
						err = report.JSON(cmd.OutOrStdout(), entry)
					default:
						_, err = fmt.Fprintln(cmd.OutOrStdout(), wording.Printable(describe(entry)))
					}
					if err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print proto3 JSON, one "+group+" a line")
	return cmd
}

func newGridRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "rm ID...",
		Short:   "Delete stored grids",
		Example: `  gridpath grid rm "$id"`,
		Args:    needsArgs(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return withServer(cmd, usersStore, func(c *client.Client) error {
				for _, id := range ids {
					if err := c.DeleteGrid(cmd.Context(), id); err != nil {
						return fmt.Errorf("%s: %w", id, err)
					}
				}
				return nil
			})
		},
	}
}

func newPrepareCommand(example string) *cobra.Command {
	var flags jobFlags
	cmd := &cobra.Command{
		Use:   "prepare MAP",
		Short: "Have a server index a stored grid or map for these rules",
		Long: `Wait until the server has built whatever index helps this grid under these rules. Later
searches by id or name with the same rules use it. It is saved in the store, so other
servers and later commands load it. A named map is kept prepared as it changes. A file
is stored first.`,
		Example: "  gridpath " + example + " --moves octile --addr localhost:50051",
		Args:    needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			j, err := flags.open(cmd, args[0])
			if err != nil {
				return err
			}
			return runJob(cmd, j, func() error {
				description, err := j.Prepare(cmd.Context())
				if err != nil {
					return err
				}
				if !isRemote(cmd) && !j.Source.IsStored() {
					consoleOf(cmd).Warn("without --addr, a file's index ends with this command; give an id or a name to keep it")
				}
				_, err = fmt.Fprintln(cmd.OutOrStdout(), description)
				return err
			})
		},
	}
	flags.addTo(cmd)
	return cmd
}
