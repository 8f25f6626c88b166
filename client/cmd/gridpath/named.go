package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/console"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func newMapCommand() *cobra.Command {
	return newGroupCommand("map", "Keep maps that change, so that any command can take a name for MAP",
		newMapPutCommand(), newMapEditCommand(), newGetCommand("get NAME", "named map", "map get keep", parseName),
		newMapListCommand(), newMapRemoveCommand(), newPrepareCommand("map prepare keep"))
}

func addIfRevisionFlag(cmd *cobra.Command, more string) {
	cmd.Flags().Uint64("if-revision", 0, "change nothing unless the map is at revision `N`"+more)
}

// ifRevision returns nil unless the flag was given.
func ifRevision(cmd *cobra.Command) *uint64 {
	if revision, _ := cmd.Flags().GetUint64("if-revision"); cmd.Flags().Changed("if-revision") {
		return &revision
	}
	return nil
}

func bareName(argument string) string { return strings.TrimPrefix(argument, namePrefix) }

// runWrite makes a write, and prints the revision that it made.
func runWrite(cmd *cobra.Command, write func(*client.Client) (uint64, error)) error {
	return withServer(cmd, usersStore, func(c *client.Client) error {
		revision, err := console.WithSpinner(consoleOf(cmd), "storing", func() (uint64, error) { return write(c) })
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), revision)
		}
		return err
	})
}

func newMapPutCommand() *cobra.Command {
	var maps mapFlags
	cmd := &cobra.Command{
		Use:   "put NAME MAP",
		Short: "Create or replace a named map, and print its revision",
		Long: `Create or replace a named map, and print its revision. A name has up to 128 of
a-z 0-9 . _ - and starts with a letter or digit. Its values, heights, shape and frame
are kept, but not S and G.

` + mapHelp,
		Example: `  gridpath map put keep dungeon.txt
  gridpath map put world 4096x4096 --if-revision 0`,
		Args: needsArgs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := maps.load(cmd, args[1])
			if err != nil {
				return err
			}
			warnOfLostFrame(cmd, m)
			return runWrite(cmd, func(c *client.Client) (uint64, error) {
				if err := job.RequireFeatures(cmd.Context(), c, m.Grid, nil); err != nil {
					return 0, err
				}
				return c.PutMap(cmd.Context(), &pb.PutMapRequest{Name: bareName(args[0]), Grid: m.Grid, IfRevision: ifRevision(cmd)})
			})
		},
	}
	addIfRevisionFlag(cmd, "; 0 if it must not exist")
	maps.addTo(cmd)
	return cmd
}

func newMapEditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "edit NAME EDIT...",
		Short: "Change some cells of a named map, and print its revision",
		Long: `Change some cells of a named map, and print its revision. The edits apply in order, and
all or none do. A VALUE is wall, or from 0 (a wall too) to 255. On a map of real weights it
is wall or any weight, and 0 is free ground. An EDIT is one of:

  ROW,COL=VALUE           a cell
  ROW,COL:ROW,COL=VALUE   a rectangle, by two opposite corners
  @FILE=VALUE             the cells in a file, one a line`,
		Example: `  gridpath map edit keep 2,5=wall
  gridpath map edit keep 1,1:3,4=1 @rubble.csv=9 --if-revision 7`,
		Args: needsArgs(2, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runWrite(cmd, func(c *client.Client) (uint64, error) {
				return editMap(cmd.Context(), c, &pb.EditMapRequest{Name: bareName(args[0]), IfRevision: ifRevision(cmd)}, args[1:])
			})
		},
	}
	addIfRevisionFlag(cmd, "")
	return cmd
}

// editMap sends edits as values and, if that will not do, as weights. Asking which the map has
// would read all of it.
func editMap(ctx context.Context, c *client.Client, request *pb.EditMapRequest, texts []string) (revision uint64, err error) {
	request.Edits, err = notation.Units{}.ParseEdits(texts, new(mapfile.Map))
	if err == nil {
		revision, err = c.EditMap(ctx, request)
		if !isOfWrongKind(err) {
			return revision, err
		}
	}
	asValues := err
	onWeights := notation.Units{Head: func() (*pb.Grid, error) { return client.Weights(1, 1, []float64{1}), nil }}
	if request.Edits, err = onWeights.ParseEdits(texts, new(mapfile.Map)); err != nil {
		return 0, err
	}
	revision, err = c.EditMap(ctx, request)
	if isOfWrongKind(err) {
		return 0, asValues
	}
	return revision, err
}

// isOfWrongKind recognises the one fault that a parsed edit can have as a whole.
func isOfWrongKind(err error) bool {
	failure, ok := errors.AsType[*client.Error](err)
	return ok && failure.Field == "edits[0]"
}

func newMapListCommand() *cobra.Command {
	return newListCommand("map", "List the named maps, with their sizes and revisions", (*client.Client).ListMaps, func(m *pb.StoredMap) string {
		return fmt.Sprintf("%s  %dx%d  revision %d", m.GetName(), m.GetWidth(), m.GetHeight(), m.GetRevision())
	})
}

func newMapRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rm NAME...",
		Short:   "Delete named maps",
		Example: "  gridpath map rm keep",
		Args:    needsArgs(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, names []string) error {
			return withServer(cmd, usersStore, func(c *client.Client) error {
				for _, name := range names {
					if _, err := c.DeleteMap(cmd.Context(), &pb.DeleteMapRequest{Name: bareName(name), IfRevision: ifRevision(cmd)}); err != nil {
						return fmt.Errorf("%s: %w", name, err)
					}
				}
				return nil
			})
		},
	}
	addIfRevisionFlag(cmd, "")
	return cmd
}
