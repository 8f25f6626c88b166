package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// version is set by the linker in a release.
var version string

const mapHelp = `MAP is a file, - for standard input, the id of a stored grid, the name of a stored map,
or WIDTHxHEIGHT for an open board. NAME@7 asks for revision 7 or later. Write map:NAME if
the name could be taken for one of the others. A file is a text grid ("." open, "#" a
wall, S the start, G or E a goal), CSV, TSV or JSON rows of weights, a Moving AI .map,
an image, a ROS map's YAML, a Tiled map, or a raster: .asc, GeoTIFF or .npy.

A cell is ROW,COL, from 0 at the top left. A flag that takes several can be repeated,
or given @FILE with one cell a line. S and G stand for the cells that MAP marks.

A LENGTH is in cells. On a map in metres it needs a unit, as in 0.2m or 4cells, or --metres.`

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gridpath",
		Short: "Exact cheapest paths on grid maps",
		Long: `Exact cheapest paths on grid maps, with any moves, terrain and turn costs.

With --addr, gridpath calls that server. Without, it runs one inside itself.

Exit codes: 0 done, 1 no path or a mismatch, 2 error, 130 interrupted.`,
		Example: `  gridpath solve dungeon.txt
  gridpath solve 8x8 --moves knight --from 0,0 --to 7,7
  gridpath trace dungeon.txt --addr localhost:50051`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			return cmp.Or(refuseEmptyFlags(cmd.Flags()), readEnvironment(cmd.Root().PersistentFlags()))
		},
	}
	addServerFlags(root.PersistentFlags())
	root.AddCommand(
		newSolveCommand(),
		newTraceCommand(),
		newViewCommand(),
		newBatchCommand(),
		newMatrixCommand(),
		newFieldCommand(),
		newGridCommand(),
		newMapCommand(),
		newInfoCommand(),
		newLimitsCommand(),
		newJudgeCommand(),
		newScenCommand(),
		newPipeCommand(),
	)
	groupFlagsInHelp(root)
	root.SetFlagErrorFunc(usageError)
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.Replace(name, "meters", "metres", 1))
	})
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nSee %s --help.", err, cmd.CommandPath()) //nolint:revive,staticcheck // printed as it is, never wrapped
}

// needsArgs is cobra.RangeArgs with a message that shows the usage.
func needsArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usageError(cmd, fmt.Errorf("usage: %s", cmd.UseLine()))
		}
		return nil
	}
}

// newGroupCommand returns a command that only holds others. Cobra's own answer to
// a mistyped subcommand would be help and exit code 0.
func newGroupCommand(use, short string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, command := range commands {
		firstExample, _, _ := strings.Cut(command.Example, "\n")
		group.Example = strings.TrimPrefix(group.Example+"\n"+firstExample, "\n")
	}
	group.AddCommand(commands...)
	return group
}
