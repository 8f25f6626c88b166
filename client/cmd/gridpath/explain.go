package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	"example.com/gridpath/server/pathfind"
)

// explain words an error in terms of the command line.
func explain(cmd *cobra.Command, err error) string {
	message := err.Error()
	if failure, ok := errors.AsType[*client.Error](err); ok {
		return strings.Replace(message, failure.Error(), explainCall(cmd, failure), 1)
	}
	if fault, ok := errors.AsType[*pathfind.Error](err); ok {
		return blameFlag(cmd, fault.Field, fault.Error())
	}
	wall, isAboutWall := errors.AsType[*mapfile.WallError](err)
	weight, isAboutWeight := errors.AsType[*mapfile.WeightError](err)
	switch {
	case cmd.Flag("legend") == nil:
	case isAboutWall:
		message += fmt.Sprintf("\nGive --wall 0 or --wall %d.", wall.Other)
	case isAboutWeight:
		message += adviseOnWeight(weight.Number)
	case errors.Is(err, mapfile.ErrWhichZero):
		message += "\nGive --zero wall, or --zero free for ground that costs nothing."
	case errors.Is(err, mapfile.ErrWhichLayer):
		message += "\nGive --wall-layer NAME, or --floor-layer NAME for a layer whose tiles are the ground."
	case errors.Is(err, mapfile.ErrWhichUnit):
		message += "\nIf the unit is the metre, read the file with --assume-metres."
	case errors.Is(err, mapfile.ErrWhichLabels):
		message += "\nSay which parts are labels: --labels header, index, both or none."
	case errors.Is(err, mapfile.ErrEmptyCell):
		message += "\nGive --empty wall or --empty VALUE, or --empty ignore for separators that end rows."
	case errors.Is(err, mapfile.ErrNotInLegend):
		message += "\nGive symbols a value, 0 for a wall, as in --legend '~=3,T=0'. For digits that are weights, give --wall 0."
	}
	return message
}

func adviseOnWeight(number float64) string {
	marksWalls := fmt.Sprintf("--legend '%v=0'", number)
	if number == float64(int32(number)) {
		marksWalls = fmt.Sprintf("--wall %d", int32(number))
	}
	advice := "\nIf it marks the walls, give " + marksWalls + ". Elevations go in --heights."
	if number == -1 {
		advice += "\nIn Tiled's CSV export -1 is no tile: give --wall-layer NAME or --floor-layer NAME."
	}
	return advice
}

func explainCall(cmd *cobra.Command, failure *client.Error) string {
	message := failure.Message
	switch address := cmd.Flag("addr").Value.String(); {
	case failure.Code == codes.InvalidArgument:
		return blameFlag(cmd, failure.Field, message)
	case failure.Code == codes.NotFound && strings.Contains(message, "name") && cmd.Flag("legend") != nil:
		return message + "\nMAP was taken for a name, as no file has it. See gridpath map ls."
	case failure.Code == codes.Unauthenticated:
		return message + "\nGive a token with --token-file or $GRIDPATH_TOKEN."
	case failure.Code == codes.DeadlineExceeded:
		return "out of time: " + message + "\nAllow more with --timeout."
	case failure.Code == codes.Unavailable && failure.RetryAfter == 0 && address != "":
		return "no answer from " + address + ": " + message + "\nCheck that it is running, and whether it needs --tls, --ca, --cert or --plaintext."
	}
	return message
}

// blameFlag starts a message about a field with the flag that set it, if one did.
func blameFlag(cmd *cobra.Command, field, message string) string {
	for _, flag := range flagsOfField(field) {
		if cmd.Flags().Changed(flag) {
			return "--" + flag + ": " + message
		}
	}
	return message
}

// fieldName picks "step_cost" out of "rules.step_cost", and "moves" out of "rules.moves[2].cost".
var fieldName = regexp.MustCompile(`^(?:(?:grid|rules|query|options)\.)?(?:turns\.|margin\.|climb\.)?(\w+)`)

// renamedFields are those whose flag is not the field's own name.
var renamedFields = map[string][]string{
	"start": {"from"}, "sources": {"from"}, "origins": {"from", "to"},
	"goal": {"to"}, "goals": {"to"}, "targets": {"to"},
	"move_set": {"moves"}, "moves": {"move"},
	"agent_radius": {"radius"}, "agent_size": {"size"}, "distance": {"margin"}, "weight": {"margin-weight"},
	"edits": {"edit"}, "links": {"link", "stairs"}, "wrap_rows": {"wrap"}, "wrap_cols": {"wrap"},
	"climb": {"max-up", "max-down", "cost-up", "cost-down"}, "terrain": {"terrain", "exits"},
	"origin_heading": {"heading"}, "headings": {"facing"},
	"cost": {"turn-cost"}, "cost_per90": {"turn-cost-per-90"},
}

// flagsOfField names the flags that can set a field of a request, the winner first.
func flagsOfField(path string) []string {
	if strings.Contains(path, ".exits") {
		return []string{"exits", "rules"}
	}
	match := fieldName.FindStringSubmatch(path)
	if match == nil {
		return nil
	}
	flags, renamed := renamedFields[match[1]]
	if !renamed {
		flags = []string{strings.ReplaceAll(match[1], "_", "-")}
	}
	if strings.HasPrefix(path, "rules.") {
		return slices.Concat(flags, []string{"rules"})
	}
	return flags
}

// inFlag blames a flag for err, unless that is nil.
func inFlag(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--%s: %w", name, err)
}
