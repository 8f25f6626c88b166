package notation

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
)

// ParseLinks reads links, each FROM:TO with any :cost=N after it, or @FILE. Their ends are cells.
func ParseLinks(texts []string, m *mapfile.Map) (links []*pb.Link, err error) {
	for _, text := range texts {
		if path, isFile := strings.CutPrefix(text, "@"); isFile {
			links, err = appendLinksInFile(links, path)
		} else {
			links, err = appendLink(links, text, m)
		}
		if err != nil {
			return nil, err
		}
	}
	return links, nil
}

func appendLink(links []*pb.Link, text string, m *mapfile.Map) ([]*pb.Link, error) {
	place, cost, hasCost := strings.Cut(text, ":cost=")
	ends := strings.Split(place, ":")
	if len(ends) != 2 || strings.Contains(place, "@") {
		return nil, fmt.Errorf("%q is not ROW,COL:ROW,COL with any :cost=N after it, or @FILE", text)
	}
	cells, err := Units{}.ParseCells(ends, m, 2)
	if err != nil {
		return nil, err
	}
	link := &pb.Link{From: cells[0], To: cells[1]}
	if hasCost {
		link.Cost = new(0.0)
		*link.Cost, err = ParseNumber(cost)
	}
	return append(links, link), err
}

// appendLinksInFile reads a table of from_row,from_col,to_row,to_col, with or without cost.
func appendLinksInFile(links []*pb.Link, path string) ([]*pb.Link, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := mapfile.ReadText(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	columns := []string{"from_row", "from_col", "to_row", "to_col", "cost"}
	more, err := readLinks(text, columns)
	// A table that names its costs must not lose them to a slip in one.
	if err != nil && len(more) == 0 && !strings.Contains(strings.ToLower(text), "cost") {
		var plainErr error
		if more, plainErr = readLinks(text, columns[:4]); plainErr == nil || len(more) > 0 {
			err = plainErr
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return append(links, more...), nil
}

// readLinks returns the links before any fault too.
func readLinks(text string, columns []string) (links []*pb.Link, _ error) {
	for row, err := range mapfile.ReadList(strings.NewReader(text), columns...) {
		if err != nil {
			return links, err
		}
		from, fromErr := Units{}.CellAt(row.Numbers[0], row.Numbers[1])
		to, toErr := Units{}.CellAt(row.Numbers[2], row.Numbers[3])
		if err := cmp.Or(fromErr, toErr); err != nil {
			return nil, &mapfile.Error{Line: row.Line, Err: err}
		}
		if len(links) == pathfind.MaxLinks {
			return nil, fmt.Errorf("it is past the limit of %d links", pathfind.MaxLinks)
		}
		links = append(links, &pb.Link{From: from, To: to})
		if len(row.Numbers) > 4 {
			links[len(links)-1].Cost = new(row.Numbers[4])
		}
	}
	return links, nil
}
