package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/wording"
	pb "example.com/gridpath/gen/gridpath/v1"
)

const (
	// maxDrawSide is the API's limit on Options.draw.
	maxDrawSide = 256
	// maxListed is how much of a path is printed when no one asked for it.
	maxListed = 24
)

// resultFlags say how to search, and what to print of a result.
type resultFlags struct {
	algorithm         pb.Algorithm
	pathFormat        pb.PathFormat
	draw, json, stats bool
}

func (f *resultFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	addAlgorithmFlag(cmd, &f.algorithm)
	flags.Var(enumFlag[pb.PathFormat]{&f.pathFormat}, "path-format", "list the whole path in this `FORMAT`: "+enumChoices[pb.PathFormat]())
	flags.BoolVar(&f.draw, "draw", false, "draw the path as text, on maps up to 256 × 256; solve and trace do so unless --json or --draw=false")
	flags.BoolVar(&f.stats, "stats", false, "also print the engine, its expansions and its time")
	flags.BoolVar(&f.json, "json", false, "print proto3 JSON, one object a line")
}

// options asks for what print needs. By default, people get waypoints and a
// drawing if one fits, and programs get the API's defaults.
func (f *resultFlags) options(cmd *cobra.Command, j *job) (*pb.Options, error) {
	options := &pb.Options{Algorithm: f.algorithm, PathFormat: f.pathFormat, Draw: f.draw}
	if f.json {
		return options, nil
	}
	options.PathFormat = cmp.Or(f.pathFormat, pb.PathFormat_PATH_FORMAT_WAYPOINTS)
	if !cmd.Flags().Changed("draw") {
		width, height, err := j.size(cmd.Context())
		if err != nil {
			return nil, err
		}
		options.Draw = max(width, height) <= maxDrawSide
	}
	return options, nil
}

// print writes a result, and returns errNo if it did not reach a goal.
func (f *resultFlags) print(w io.Writer, u units, request *pb.SolveRequest, result *pb.Result) error {
	if f.json {
		return cmp.Or(printResultJSON(w, u, result), verdict(result))
	}
	var text strings.Builder
	if drawing := result.GetDrawing(); drawing != "" {
		fmt.Fprintln(&text, strings.TrimSuffix(drawing, "\n"))
	}
	fmt.Fprintln(&text, summarise(result))
	if advice := advise(u, request, result); advice != "" {
		fmt.Fprintln(&text, advice)
	}
	if path := result.GetPath(); len(path) > 0 {
		fmt.Fprintln(&text, "path", listPath(u, path, f.pathFormat == 0))
	}
	if stats := result.GetStats(); f.stats {
		fmt.Fprintf(&text, "engine %s, %s, %v\n", stats.GetEngine(), count(stats.GetExpanded(), "expansion"), stats.GetDuration().AsDuration())
	}
	_, err := io.WriteString(w, printable(text.String()))
	return cmp.Or(err, verdict(result))
}

func verdict(result *pb.Result) error {
	if result.GetOutcome() != pb.Outcome_OUTCOME_FOUND {
		return errNo
	}
	return nil
}

func summarise(result *pb.Result) string {
	measures := fmt.Sprintf("cost %s, %s, %s", formatNumber(result.GetCost()), count(result.GetSteps(), "step"), count(result.GetTurns(), "turn"))
	if result.GetOutcome() == pb.Outcome_OUTCOME_FOUND {
		return measures
	}
	refusal := "no path: " + wording.WhyNoPath(result, "--max-cost")
	if result.GetPartial() {
		return refusal + "\nclosest: " + measures
	}
	return refusal
}

func listPath(u units, path []*pb.Cell, shorten bool) string {
	if shorten && len(path) > maxListed {
		return fmt.Sprintf("%s … %s (--path-format lists it all)", listPath(u, path[:maxListed/2], false), u.format(path[len(path)-1]))
	}
	places := make([]string, len(path))
	for i, cell := range path {
		places[i] = u.format(cell)
	}
	return strings.Join(places, " ")
}

func printResultJSON(w io.Writer, u units, result *pb.Result) error {
	object, err := marshalResult(u, result)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s\n", object)
	return err
}

// marshalResult adds "points", the path in metres, if those are the units.
func marshalResult(u units, result *pb.Result) ([]byte, error) {
	object, err := marshalJSON(result)
	if err != nil || u.frame == nil {
		return object, err
	}
	points, err := json.Marshal(u.objects(result.GetPath()))
	return fmt.Appendf(object[:len(object)-1], `,"points":%s}`, points), err
}
