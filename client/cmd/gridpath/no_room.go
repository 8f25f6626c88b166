package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// hasBody reports whether the agent may not fit on open ground.
func (j *job) hasBody() bool {
	return j.rules.GetAgentRadius() > 0 || j.rules.GetAgentSize() > 0
}

// warnOfNoRoom says which ends of a matrix or a field are too tight for the agent,
// as its costs alone do not tell those from walls.
func (j *job) warnOfNoRoom(cmd *cobra.Command, ends []*pb.Cell) error {
	if !j.hasBody() {
		return nil
	}
	probes := &queryList{terms: &pb.Query{}}
	var distinct, tight []*pb.Cell
	seen := map[pathfind.Cell]bool{}
	for _, end := range ends {
		if at := pathfindpb.Cell(end); !seen[at] {
			seen[at], distinct = true, append(distinct, end)
			probes.add(0, client.Between(end, end))
		}
	}
	err := probes.solve(cmd.Context(), j, &pb.Options{PathFormat: pb.PathFormat_PATH_FORMAT_NONE}, func(index int, result *pb.Result) error {
		if result.GetNoRoom() {
			tight = append(tight, distinct[index])
		}
		return nil
	})
	if err != nil || len(tight) == 0 {
		return err
	}
	places := listPath(j.units, tight[:min(len(tight), maxListed)], false)
	if len(tight) > maxListed {
		places += fmt.Sprintf(" and %d more", len(tight)-maxListed)
	}
	warn(cmd, "the agent does not fit at %s, so no path starts or ends there; solve --snap finds the nearest cell where it does", places)
	return nil
}

// advise says what a result's summary leaves out: how to get past an end that has
// no room, or that the start was moved.
func advise(u units, request *pb.SolveRequest, result *pb.Result) string {
	query, path := request.GetQuery(), result.GetPath()
	switch outcome := result.GetOutcome(); {
	case outcome == pb.Outcome_OUTCOME_START_BLOCKED && query.GetSnap() > 0:
		return "No cell within --snap has room either: allow more."
	case outcome == pb.Outcome_OUTCOME_START_BLOCKED && result.GetNoRoom():
		return "Give --snap LENGTH to start from the nearest cell where it fits."
	case outcome == pb.Outcome_OUTCOME_START_BLOCKED && isAmong(query.GetStart(), request.GetRules().GetBlocked()):
		return "It is in --blocked. Give other units as --occupied, on which a path may start."
	case result.GetNoRoom() && !query.GetClosest():
		return "Give --closest to stop as near to it as the agent can."
	case outcome == pb.Outcome_OUTCOME_UNREACHABLE && !query.GetClosest() && isAmong(query.GetGoal(), request.GetRules().GetOccupied()):
		return "The goal is occupied. Give --closest to stop beside it."
	case len(path) > 0 && !proto.Equal(path[0], query.GetStart()):
		return fmt.Sprintf("snapped from %s to %s", u.format(query.GetStart()), u.format(path[0]))
	}
	return ""
}

func isAmong(cell *pb.Cell, cells []*pb.Cell) bool {
	return slices.ContainsFunc(cells, func(other *pb.Cell) bool { return proto.Equal(cell, other) })
}
