// Package wording puts numbers, names and outcomes into words, for text and captions alike.
package wording

import pb "example.com/gridpath/gen/gridpath/v1"

// WhyNoPath says why a result reaches no goal, or returns "" if it reaches one.
// costLimit is what the reader calls the query's max_cost.
func WhyNoPath(result *pb.Result, costLimit string) string {
	cause := ""
	if result.GetNoRoom() {
		cause = ", as the agent does not fit there"
	}
	switch result.GetOutcome() {
	case pb.Outcome_OUTCOME_START_BLOCKED:
		return "the start is blocked" + cause
	case pb.Outcome_OUTCOME_GOAL_BLOCKED:
		return "the goal is blocked" + cause
	case pb.Outcome_OUTCOME_NONE_WITHIN_MAX_COST:
		return "none is within " + costLimit
	case pb.Outcome_OUTCOME_UNREACHABLE:
		return "the goal is unreachable"
	}
	return ""
}

// Noun gives a noun in the form that follows a count of n.
func Noun[N int | int32 | uint32](n N, singular string) string {
	if n == 1 {
		return singular
	}
	return singular + "s"
}
