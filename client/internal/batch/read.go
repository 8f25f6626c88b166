package batch

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// Load reads the file of this name or, for "-", stdin. terms fills in what a query leaves unset.
func Load(name string, stdin io.Reader, u notation.Units, terms *pb.Query) (*List, error) {
	list, input := &List{file: "standard input", terms: terms}, stdin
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

func (l *List) read(r *bufio.Reader, u notation.Units) error {
	head, err := r.Peek(r.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	start, err := mapfile.ReadText(bytes.NewReader(head))
	start = strings.TrimSpace(start)
	switch {
	case err != nil:
		return err
	case strings.HasPrefix(start, "["):
		return errors.New("the JSON is an array: give one query a line, as jq -c '.[]' writes them")
	case strings.HasPrefix(start, "{"), strings.Contains(start, "\n{\""):
		return l.readJSONLines(r, u)
	}
	return l.readTable(r, u)
}

func (l *List) readJSONLines(r io.Reader, u notation.Units) error {
	for line, err := range mapfile.Lines(r) {
		if err != nil {
			return err
		}
		if strings.TrimSpace(line.Text) == "" {
			continue
		}
		query := &pb.Query{}
		if err := protojson.Unmarshal([]byte(line.Text), query); err != nil {
			return &mapfile.Error{Line: line.Number, Err: err}
		}
		if query.MaxCost != nil {
			query.MaxCost = new(u.Cost(query.GetMaxCost()))
		}
		l.Add(line.Number, query)
	}
	return nil
}

func (l *List) readTable(r io.Reader, u notation.Units) error {
	for row, err := range mapfile.ReadList(r, slices.Concat(u.Axes("from_"), u.Axes("to_"))...) {
		if err != nil {
			return err
		}
		start, startErr := u.CellAt(row.Numbers[0], row.Numbers[1])
		goal, goalErr := u.CellAt(row.Numbers[2], row.Numbers[3])
		if err := cmp.Or(startErr, goalErr); err != nil {
			return &mapfile.Error{Line: row.Line, Err: err}
		}
		l.Add(row.Line, client.Between(start, goal))
	}
	return nil
}
