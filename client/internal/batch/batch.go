// Package batch reads a list of queries of any length, and answers it within a server's limits.
package batch

import (
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// A List is queries, and the lines of the file that they came from.
type List struct {
	file    string
	terms   *pb.Query // what a query leaves unset
	queries [][]byte  // encoded, as millions of messages would take gigabytes
	lines   []int
}

// Add appends the query on a line of the file.
func (l *List) Add(line int, query *pb.Query) {
	encoded, _ := proto.Marshal(query) // only a string field can fail, and a Query has none
	l.queries, l.lines = append(l.queries, encoded), append(l.lines, line)
}

// FaultAt blames a line of the file.
func (l *List) FaultAt(line int, err error) error {
	return &mapfile.Error{File: l.file, Line: line, Err: err}
}

// NewList returns an empty list for the queries of a file.
func NewList(file string) *List { return &List{file: file, terms: &pb.Query{}} }

// Len returns the number of queries.
func (l *List) Len() int { return len(l.queries) }

// Line returns the line that a query came from.
func (l *List) Line(index int) int { return l.lines[index] }
