package report

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/notation"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// advise says what a result's summary leaves out: how to get past an end that has
// no room, or that the start was moved.
func advise(u notation.Units, request *pb.SolveRequest, result *pb.Result) string {
	query, line := request.GetQuery(), client.Line(result)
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
	case len(line) > 0 && !proto.Equal(line[0], client.Centre(query.GetStart())):
		return fmt.Sprintf("snapped from %s to %s", u.Format(query.GetStart()), u.FormatPoint(line[0]))
	}
	return ""
}

func isAmong(cell *pb.Cell, cells []*pb.Cell) bool {
	return slices.ContainsFunc(cells, func(other *pb.Cell) bool { return proto.Equal(cell, other) })
}

// NoRoom words a note on the ends of a matrix or a field at which the agent does not fit.
func NoRoom(u notation.Units, ends []*pb.Cell) string {
	places := listPath(u, ends[:min(len(ends), maxListed)], false)
	if len(ends) > maxListed {
		places += fmt.Sprintf(" and %d more", len(ends)-maxListed)
	}
	return "the agent does not fit at " + places + ", so no path starts or ends there; solve --snap finds the nearest cell where it does"
}
