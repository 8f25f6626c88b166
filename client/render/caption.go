package render

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"example.com/gridpath/client/internal/wording"
	pb "example.com/gridpath/gen/gridpath/v1"
)

const separator = "  ·  "

// english writes large numbers with commas.
var english = message.NewPrinter(language.English)

var algorithmNames = map[pb.Algorithm]string{
	pb.Algorithm_ALGORITHM_A_STAR:   "A*",
	pb.Algorithm_ALGORITHM_DIJKSTRA: "Dijkstra",
	pb.Algorithm_ALGORITHM_BFS:      "BFS",
}

// describe sums up a result in a few words.
func describe(result *pb.Result) string {
	var parts []string
	if result.GetOutcome() == pb.Outcome_OUTCOME_UNREACHABLE {
		parts = append(parts, "no path") // the picture shows why
	} else if why := wording.WhyNoPath(result, "the cost limit"); why != "" {
		parts = append(parts, "no path: "+why)
	}
	if result != nil && result.Cost != nil {
		cost := "cost " + formatCost(result.GetCost())
		if result.GetPartial() {
			cost = "closest at " + cost
		}
		parts = append(parts, cost, count(result.GetSteps(), "step"), count(result.GetTurns(), "turn"))
	}
	if segments := len(result.GetPoints()) - 1; segments > 0 && len(result.GetPath()) > 0 {
		parts = append(parts, "smoothed to "+count(int32(segments), "segment"))
	}
	return strings.Join(parts, separator)
}

func count(n int32, noun string) string {
	return english.Sprintf("%d %s", n, wording.Noun(n, noun))
}

func formatCost(cost float64) string {
	if cost < 1 {
		return english.Sprintf("%.3g", cost)
	}
	return english.Sprint(number.Decimal(cost, number.MaxFractionDigits(2)))
}
