package rpc

import (
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/catalog"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// readSource reads all of a grid but its inline cells.
func (c *call) readSource(g *pb.Grid) (catalog.Source, []pathfind.Edit, error) {
	source, err := request.Source(g)
	if err != nil {
		return source, nil, err
	}
	edits, err := request.Edits(c.meter, g.GetEdits())
	return source, edits, fault.Within("grid", err)
}

func (c *call) readProblem(g *pb.Grid, r *pb.Rules) (*catalog.Problem, error) {
	source, edits, err := c.readSource(g)
	if err != nil {
		return nil, err
	}
	rules, err := pathfindpb.Rules(r)
	if err != nil {
		return nil, err
	}
	p := &catalog.Problem{Source: source, Edits: edits, Rules: rules, Obstacles: pathfindpb.Obstacles(r)}
	if source.Inline() {
		if err := c.readGridFiles(g); err != nil {
			return nil, err
		}
		p.Grid, err = request.Grid(c.meter, g)
		if err != nil {
			return nil, err
		}
	}
	return p, c.lease.Open(p)
}

// compile returns a problem's map. Work that is not brief waits its turn first; a wrong
// guess only makes it queue a few milliseconds later.
func (c *call) compile(p *catalog.Problem, brief bool) (*pathfind.Map, error) {
	if !brief {
		if err := c.meter.Queue(); err != nil {
			return nil, err
		}
	}
	return c.lease.Compile(p)
}

// compileFor is compile, and refuses options that the map cannot honour.
func (c *call) compileFor(options *pb.Options, p *catalog.Problem, brief bool) (*pathfind.Map, error) {
	m, err := c.compile(p, brief)
	if err == nil && options.GetSmooth() {
		err = fault.Within("options", m.CanSmooth())
	}
	return m, err
}
