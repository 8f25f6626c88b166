package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/internal/wording"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// maxListed is how much of a path is printed when no one asked for it.
const maxListed = 24

// Details are the parts of a result that are printed only on request.
type Details struct {
	WholePath, Stats bool
	// AnyAngle results have points in place of a path, and Smooth ones have both.
	AnyAngle, Smooth bool
}

// ResultText writes the answer to a request, for people.
func ResultText(w io.Writer, u notation.Units, request *pb.SolveRequest, result *pb.Result, details Details) error {
	var text strings.Builder
	if drawing := result.GetDrawing(); drawing != "" {
		fmt.Fprintln(&text, strings.TrimSuffix(drawing, "\n"))
	}
	fmt.Fprintln(&text, Summary(result))
	if advice := advise(u, request, result); advice != "" {
		fmt.Fprintln(&text, advice)
	}
	if path := result.GetPath(); len(path) > 0 {
		fmt.Fprintln(&text, "path", listPath(u, path, !details.WholePath))
	}
	if points := result.GetPoints(); len(points) > 0 {
		fmt.Fprintln(&text, "points", list(points, u.AppendPoint, !details.WholePath))
	}
	if stats := result.GetStats(); details.Stats {
		fmt.Fprintf(&text, "engine %s, %s, %v\n", stats.GetEngine(), wording.Count(stats.GetExpanded(), "expansion"), stats.GetDuration().AsDuration())
	}
	_, err := io.WriteString(w, wording.Printable(text.String()))
	return err
}

// Summary gives a result's cost, or why it has none.
func Summary(result *pb.Result) string {
	measures := fmt.Sprintf("cost %s, %s, %s", wording.Number(result.GetCost()), wording.Count(result.GetSteps(), "step"), wording.Count(result.GetTurns(), "turn"))
	if result.GetOutcome() == pb.Outcome_OUTCOME_FOUND {
		return measures
	}
	refusal := "no path: " + wording.WhyNoPath(result, "--max-cost")
	if result.GetPartial() {
		return refusal + "\nclosest: " + measures
	}
	return refusal
}

func listPath(u notation.Units, path []*pb.Cell, shorten bool) string {
	return list(path, u.Append, shorten)
}

func list[Place any](places []Place, add func([]byte, Place) []byte, shorten bool) string {
	if shorten && len(places) > maxListed {
		return fmt.Sprintf("%s … %s (--path-format lists it all)", list(places[:maxListed/2], add, false), add(nil, places[len(places)-1]))
	}
	const usualBytes = 10
	return string(appendRow(make([]byte, 0, usualBytes*len(places)), places, " ", add))
}

// BatchRow lays a result out as a row of CSV. Only an agent with a body can lack room.
func BatchRow(u notation.Units, line int, result *pb.Result, details Details, hasBody bool) (names, values []string) {
	const usualColumns = 8
	names, values = make([]string, 0, usualColumns), make([]string, 0, usualColumns)
	add := func(name, value string) { names, values = append(names, name), append(values, value) }
	add("line", strconv.Itoa(line))
	add("outcome", wording.EnumName(result.GetOutcome()))
	add("partial", strconv.FormatBool(result.GetPartial()))
	add("cost", wording.Number(*cmp.Or(result.Cost, new(math.Inf(1)))))
	add("steps", strconv.Itoa(int(result.GetSteps())))
	add("turns", strconv.Itoa(int(result.GetTurns())))
	if details.WholePath && !details.AnyAngle {
		add("path", listPath(u, result.GetPath(), false))
	}
	if details.WholePath && details.AnyAngle || details.Smooth {
		add("points", list(result.GetPoints(), u.AppendPoint, false))
	}
	if stats := result.GetStats(); details.Stats {
		add("engine", wording.Printable(stats.GetEngine()))
		add("expanded", fmt.Sprint(stats.GetExpanded()))
		add("seconds", wording.Number(stats.GetDuration().AsDuration().Seconds()))
	}
	if hasBody {
		add("no_room", strconv.FormatBool(result.GetNoRoom()))
	}
	return names, values
}
