package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/internal/report"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// maxDrawSide is the API's limit on Options.draw.
const maxDrawSide = 256

// resultFlags say how to search, and what to print of a result.
type resultFlags struct {
	algorithm                 pb.Algorithm
	pathFormat                pb.PathFormat
	smooth, draw, json, stats bool
}

func (f *resultFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	addAlgorithmFlag(cmd, &f.algorithm)
	flags.Var(enumFlag[pb.PathFormat]{&f.pathFormat}, "path-format", "list the whole path in this `FORMAT`: "+enumChoices[pb.PathFormat]())
	addSmoothFlag(cmd, &f.smooth)
	flags.BoolVar(&f.draw, "draw", false, "draw the path as text, on maps up to 256 × 256; solve and trace do so unless --json or --draw=false")
	flags.BoolVar(&f.stats, "stats", false, "also print the engine, its expansions and its time")
	flags.BoolVar(&f.json, "json", false, "print proto3 JSON, one object a line")
}

func addSmoothFlag(cmd *cobra.Command, smooth *bool) {
	cmd.Flags().BoolVar(smooth, "smooth", false, "also give the points of a straighter line through the path's cells, which is no dearer")
}

// options asks for what print needs. By default, people get waypoints and a
// drawing if one fits, and programs get the API's defaults.
func (f *resultFlags) options(cmd *cobra.Command, j *job.Job) (*pb.Options, error) {
	options := &pb.Options{Algorithm: f.algorithm, PathFormat: f.pathFormat, Draw: f.draw, Smooth: f.smooth}
	if f.json {
		return options, nil
	}
	options.PathFormat = cmp.Or(f.pathFormat, pb.PathFormat_PATH_FORMAT_WAYPOINTS)
	if !cmd.Flags().Changed("draw") {
		width, height, err := j.Size(cmd.Context())
		if err != nil {
			return nil, err
		}
		options.Draw = max(width, height) <= maxDrawSide
	}
	return options, nil
}

// print writes a result, and returns errNo if it did not reach a goal.
func (f *resultFlags) print(w io.Writer, u notation.Units, request *pb.SolveRequest, result *pb.Result) error {
	if f.json {
		return cmp.Or(report.ResultJSON(w, u, result), verdict(result))
	}
	if result.GetDrawing() != "" {
		head, err := u.Head()
		if err != nil {
			return err
		}
		result.Drawing = report.Stagger(result.GetDrawing(), head.GetLayout())
	}
	return cmp.Or(report.ResultText(w, u, request, result, f.details(request.GetRules())), verdict(result))
}

func (f *resultFlags) details(rules *pb.Rules) report.Details {
	return report.Details{WholePath: f.pathFormat != 0, Stats: f.stats, AnyAngle: rules.GetMoveSet() == pb.MoveSet_MOVE_SET_ANY_ANGLE, Smooth: f.smooth}
}

func verdict(result *pb.Result) error {
	if result.GetOutcome() != pb.Outcome_OUTCOME_FOUND {
		return errNo
	}
	return nil
}
