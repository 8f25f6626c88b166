package render

import (
	"io"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// WritePNG draws the map with a query's ends and its result's line or path. Either may
// be nil. Ask for PATH_FORMAT_CELLS to see every cell that a leaper lands on.
func (m *Map) WritePNG(w io.Writer, query *pb.Query, result *pb.Result) error {
	return m.withPath(query, result).writePNG(w)
}

// WriteSVG is [Map.WritePNG] in SVG.
func (m *Map) WriteSVG(w io.Writer, query *pb.Query, result *pb.Result) error {
	return m.withPath(query, result).writeSVG(w)
}

func (m *Map) withPath(query *pb.Query, result *pb.Result) *picture {
	p := newPicture(&m.board, stillSide)
	p.addResult(result, 1, 1)
	p.addQuery(query)
	p.caption = describe(result)
	return p
}
