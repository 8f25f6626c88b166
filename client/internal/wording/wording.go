// Package wording puts numbers, names and outcomes into words, for text and captions alike.
package wording

import (
	"fmt"
	"strings"
	"unicode"

	"google.golang.org/protobuf/reflect/protoreflect"

	pb "example.com/gridpath/gen/gridpath/v1"
)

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

// Count writes "1 step" or "2 steps".
func Count[N int | int32 | uint32](n N, noun string) string {
	return fmt.Sprintf("%d %s", n, Noun(n, noun))
}

// Enum is any enum of the API.
type Enum interface {
	~int32
	protoreflect.Enum
	fmt.Stringer
}

// EnumName turns MOVE_SET_DEATH_KNIGHT into death-knight.
func EnumName[E Enum](value E) string {
	prefix := strings.TrimSuffix(E(0).String(), "UNSPECIFIED")
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(value.String(), prefix), "_", "-"))
}

// Printable keeps a file's name or a server's words from steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
