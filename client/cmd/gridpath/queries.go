package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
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
	terms   *pb.Query // what a query leaves unset
	queries [][]byte  // encoded, as millions of messages would take gigabytes
	lines   []int
}

func (l *queryList) add(line int, query *pb.Query) {
	encoded, _ := proto.Marshal(query) // only a string field can fail, and a Query has none
	l.queries, l.lines = append(l.queries, encoded), append(l.lines, line)
}

func (l *queryList) faultAt(line int, err error) error {
	return &mapfile.Error{File: l.file, Line: line, Err: err}
}

func loadQueries(cmd *cobra.Command, name string, u units, terms *pb.Query) (*queryList, error) {
	list, input := &queryList{file: "standard input", terms: terms}, cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		list.file, input = name, file
	}
	if err := list.read(bufio.NewReader(input), u); err != nil {
		return nil, fmt.Errorf("%s: %w", list.file, err)
	}
	if len(list.queries) == 0 {
		return nil, fmt.Errorf("%s has no queries", list.file)
	}
	return list, nil
}

func (l *queryList) read(r *bufio.Reader, u units) error {
	head, err := r.Peek(r.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	start, err := mapfile.ReadText(bytes.NewReader(head))
	switch start = strings.TrimSpace(start); {
	case err != nil:
		return err
	case strings.HasPrefix(start, "["):
		return errors.New("the JSON is an array: give one query a line, as jq -c '.[]' writes them")
	case strings.HasPrefix(start, "{"), strings.Contains(start, "\n{\""):
		return l.readJSONLines(r, u)
	}
	return l.readTable(r, u)
}

func (l *queryList) readJSONLines(r io.Reader, u units) error {
	for line, err := range mapfile.Lines(r) {
		if err != nil {
			return err
		}
		if isBlank(line.Text) {
			continue
		}
		query := &pb.Query{}
		if err := protojson.Unmarshal([]byte(line.Text), query); err != nil {
			return &mapfile.Error{Line: line.Number, Err: err}
		}
		if query.MaxCost != nil {
			query.MaxCost = new(u.cost(query.GetMaxCost()))
		}
		l.add(line.Number, query)
	}
	return nil
}

func (l *queryList) readTable(r io.Reader, u units) error {
	for row, err := range mapfile.ReadList(r, slices.Concat(u.axes("from_"), u.axes("to_"))...) {
		if err != nil {
			return err
		}
		start, startErr := u.cellAt(row.Numbers[0], row.Numbers[1])
		goal, goalErr := u.cellAt(row.Numbers[2], row.Numbers[3])
		if err := cmp.Or(startErr, goalErr); err != nil {
			return &mapfile.Error{Line: row.Line, Err: err}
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
		queries, err := l.callFrom(first, int(limits.GetMaxBatchQueries()))
		if err != nil {
			return err
		}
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

// callFrom returns as many queries as are sure to fit in one request.
func (l *queryList) callFrom(first, most int) (queries []*pb.Query, err error) {
	size, termsSize := 0, proto.Size(l.terms)
	for _, encoded := range l.queries[first:] {
		size += len(encoded) + termsSize
		if len(queries) > 0 && (len(queries) >= most || size > requestRoom/4) {
			break
		}
		query := &pb.Query{}
		if err := proto.Unmarshal(encoded, query); err != nil {
			return nil, err
		}
		queries = append(queries, withTerms(query, l.terms))
	}
	return queries, nil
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
