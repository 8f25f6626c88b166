package report

import (
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/internal/outfile"
	"example.com/gridpath/client/internal/wording"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/internal/wirejson"
)

// printTrace writes each event as soon as it arrives, and returns the result.
func printTrace(w io.Writer, events iter.Seq2[*pb.TraceResponse, error], write func(io.Writer, *pb.TraceResponse) error) (*pb.Result, error) {
	var result *pb.Result
	for event, err := range events {
		if err != nil {
			return nil, err
		}
		if err := outfile.Buffered(w, func(w io.Writer) error { return write(w, event) }); err != nil {
			return nil, err
		}
		result = event.GetResult()
	}
	return result, nil
}

// TraceJSON writes a line for each event, and returns the result.
func TraceJSON(w io.Writer, u notation.Units, events iter.Seq2[*pb.TraceResponse, error]) (*pb.Result, error) {
	return printTrace(w, events, func(w io.Writer, event *pb.TraceResponse) error {
		if event.GetStarted() != nil {
			return JSON(w, event)
		}
		var line []byte
		for _, expansion := range event.GetBatch().GetExpansions() {
			var err error
			if line, err = wirejson.Append(append(line[:0], `{"expansion":`...), expansion); err != nil {
				return err
			}
			_, _ = w.Write(append(line, "}\n"...)) // w keeps its error
		}
		if result := event.GetResult(); result != nil {
			object, err := marshalResult(u, result)
			if err != nil {
				return err
			}
			fmt.Fprintf(w, "{\"result\":%s}\n", object)
		}
		return nil
	})
}

// TraceText writes a table of expansions, and returns the result.
func TraceText(w io.Writer, u notation.Units, events iter.Seq2[*pb.TraceResponse, error]) (*pb.Result, error) {
	const columns = "%6v  %-11v %-6v %9v %9v %7v %9v"
	var moves []*pb.Offset
	return printTrace(w, events, func(w io.Writer, event *pb.TraceResponse) error {
		if started := event.GetStarted(); started != nil {
			moves = started.GetMoves()
			ways := wording.Count(len(moves), "move")
			if len(moves) == 0 {
				ways = "at any angle"
			}
			fmt.Fprintf(w, "%s on %d × %d, %s\n", wording.EnumName(started.GetAlgorithm()), started.GetWidth(), started.GetHeight(), ways)
			fmt.Fprintf(w, columns+"  discovered\n", "step", "at", "move", "cost", "estimate", "parent", "frontier")
		}
		for _, e := range event.GetBatch().GetExpansions() {
			place := u.FormatPoint(client.PointOf(e))
			fmt.Fprintf(w, columns, e.GetStep(), place, arrival(e, moves), brief(e.GetCost()), brief(e.GetEstimate()), e.GetParentStep(), e.GetFrontierSize())
			for _, found := range e.GetDiscovered() {
				fmt.Fprintf(w, "  %s=%s", u.FormatPoint(client.PointOf(found)), brief(found.GetCost()))
			}
			fmt.Fprintln(w)
		}
		return nil
	})
}

// arrival names the move or link that led to a state, with the length of its run if that counts.
func arrival(e *pb.Expansion, moves []*pb.Offset) string {
	number := int(e.GetMove())
	switch {
	case e.Move == nil || number < 0:
		return "-"
	case number >= len(moves):
		return fmt.Sprintf("link%d", number-len(moves))
	case e.GetRun() > 0:
		return fmt.Sprintf("%d,%d×%d", moves[number].GetDRow(), moves[number].GetDCol(), e.GetRun())
	}
	return fmt.Sprintf("%d,%d", moves[number].GetDRow(), moves[number].GetDCol())
}

// brief rounds a cost so that a trace's columns line up.
func brief(cost float64) string {
	if cost < 0.1 {
		return strconv.FormatFloat(cost, 'g', 3, 64)
	}
	return wording.Number(math.Round(cost*1000) / 1000)
}
