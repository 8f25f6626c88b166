package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// A queryList is queries, and the lines of the file that they came from.
type queryList struct {
	file    string
	queries []*pb.Query
	lines   []int
}

func (l *queryList) add(line int, query *pb.Query) {
	l.queries, l.lines = append(l.queries, query), append(l.lines, line)
}

func (l *queryList) faultAt(line int, err error) error {
	return &mapfile.Error{File: l.file, Line: line, Err: err}
}

func loadQueries(cmd *cobra.Command, name string, u units) (list *queryList, err error) {
	var text string
	if name == "-" {
		name = "standard input"
		text, err = mapfile.ReadText(cmd.InOrStdin())
	} else {
		text, err = readTextFile(name)
	}
	if err != nil {
		return nil, err
	}
	list = &queryList{file: name}
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "{"):
		err = list.readJSONLines(text, u)
	case strings.HasPrefix(start, "["):
		err = fmt.Errorf("%s is an array: give one query a line, as jq -c '.[]' writes them", name)
	default:
		err = list.readTable(text, u)
	}
	if err == nil && len(list.queries) == 0 {
		err = fmt.Errorf("%s has no queries", name)
	}
	return list, err
}

func (l *queryList) readJSONLines(text string, u units) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.TrimSpace(line) == "" {
			continue
		}
		query := &pb.Query{}
		if err := protojson.Unmarshal([]byte(line), query); err != nil {
			return l.faultAt(number, err)
		}
		if query.MaxCost != nil {
			query.MaxCost = new(u.cost(query.GetMaxCost()))
		}
		l.add(number, query)
	}
	return nil
}

func (l *queryList) readTable(text string, u units) error {
	rows, err := mapfile.ReadList(strings.NewReader(text), slices.Concat(u.axes("from_"), u.axes("to_"))...)
	if err != nil {
		return fmt.Errorf("%s: %w", l.file, err)
	}
	for _, row := range rows {
		start, startErr := u.cellAt(row.Numbers[0], row.Numbers[1])
		goal, goalErr := u.cellAt(row.Numbers[2], row.Numbers[3])
		if err := cmp.Or(startErr, goalErr); err != nil {
			return l.faultAt(row.Line, err)
		}
		l.add(row.Line, client.Between(start, goal))
	}
	return nil
}

// solve passes each result to use, in order. It makes as many calls as the
// server's limits need.
func (l *queryList) solve(ctx context.Context, j *job, options *pb.Options, use func(index int, result *pb.Result) error) error {
	limits, err := j.client.Limits(ctx)
	if err != nil {
		return err
	}
	for next := 0; next < len(l.queries); {
		first := next
		queries := firstCall(l.queries[first:], int(limits.GetMaxBatchQueries()))
		for result, err := range j.client.SolveBatch(ctx, &pb.SolveBatchRequest{Grid: j.grid, Rules: j.rules, Queries: queries, Options: options}) {
			if err != nil {
				return l.blameLine(first, err)
			}
			if next == first+len(queries) {
				return errors.New("the server sent more results than queries")
			}
			if err := use(next, result); err != nil {
				return err
			}
			next++
		}
		if next < first+len(queries) {
			return errors.New("the server sent fewer results than queries")
		}
	}
	return nil
}

// firstCall returns as many queries as are sure to fit in one request.
func firstCall(queries []*pb.Query, most int) []*pb.Query {
	n, size := 1, proto.Size(queries[0])
	for ; n < min(len(queries), most); n++ {
		if size += proto.Size(queries[n]); size > requestRoom/4 {
			break
		}
	}
	return queries[:n]
}

// blameLine points an error about "queries[3]" of a call at its line of the file.
func (l *queryList) blameLine(firstInCall int, err error) error {
	if failure, ok := errors.AsType[*client.Error](err); ok {
		var index int
		if n, _ := fmt.Sscanf(failure.Field, "queries[%d]", &index); n == 1 && index >= 0 && firstInCall+index < len(l.lines) {
			return l.faultAt(l.lines[firstInCall+index], err)
		}
	}
	return err
}
