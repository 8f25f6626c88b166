package report

import (
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"unicode/utf8"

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
	var moves []*pb.Offset
	var line []byte
	return printTrace(w, events, func(w io.Writer, event *pb.TraceResponse) error {
		if started := event.GetStarted(); started != nil {
			moves = started.GetMoves()
			ways := wording.Count(len(moves), "move")
			if len(moves) == 0 {
				ways = "at any angle"
			}
			fmt.Fprintf(w, "%s on %d × %d, %s\n", wording.EnumName(started.GetAlgorithm()), started.GetWidth(), started.GetHeight(), ways)
			fmt.Fprintln(w, "  step  at          move        cost  estimate  parent  frontier  discovered")
		}
		for _, e := range event.GetBatch().GetExpansions() {
			line = appendExpansion(line[:0], u, e, moves)
			_, _ = w.Write(line) // w keeps its error
		}
		return nil
	})
}

// appendExpansion does without fmt, which would take most of a long trace's time.
func appendExpansion(b []byte, u notation.Units, e *pb.Expansion, moves []*pb.Offset) []byte {
	cell := make([]byte, 0, 64)
	count := func(n uint32) []byte { return strconv.AppendUint(cell, uint64(n), 10) }
	b = append(alignRight(b, count(e.GetStep()), 6), "  "...)
	b = append(alignLeft(b, u.AppendPoint(cell, client.PointOf(e)), 11), ' ')
	b = append(alignLeft(b, appendArrival(cell, e, moves), 6), ' ')
	b = append(alignRight(b, appendBrief(cell, e.GetCost()), 9), ' ')
	b = append(alignRight(b, appendBrief(cell, e.GetEstimate()), 9), ' ')
	b = append(alignRight(b, count(e.GetParentStep()), 7), ' ')
	b = alignRight(b, count(e.GetFrontierSize()), 9)
	for _, found := range e.GetDiscovered() {
		b = append(u.AppendPoint(append(b, "  "...), client.PointOf(found)), '=')
		b = appendBrief(b, found.GetCost())
	}
	return append(b, '\n')
}

func alignLeft(b, text []byte, width int) []byte { return pad(append(b, text...), text, width) }

func alignRight(b, text []byte, width int) []byte { return append(pad(b, text, width), text...) }

func pad(b, text []byte, width int) []byte {
	for range width - utf8.RuneCount(text) {
		b = append(b, ' ')
	}
	return b
}

// appendArrival names the move or link that led to a state, with the length of its run if that counts.
func appendArrival(b []byte, e *pb.Expansion, moves []*pb.Offset) []byte {
	number := int(e.GetMove())
	switch {
	case e.Move == nil || number < 0:
		return append(b, '-')
	case number >= len(moves):
		return strconv.AppendInt(append(b, "link"...), int64(number-len(moves)), 10)
	case e.GetRun() > 0:
		return strconv.AppendInt(append(appendOffset(b, moves[number]), "×"...), int64(e.GetRun()), 10)
	}
	return appendOffset(b, moves[number])
}

// appendBrief rounds a cost so that a trace's columns line up.
func appendBrief(b []byte, cost float64) []byte {
	if cost < 0.1 {
		return strconv.AppendFloat(b, cost, 'g', 3, 64)
	}
	return wording.AppendNumber(b, math.Round(cost*1000)/1000)
}
