package rpc

import (
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fault"
)

func (c *call) prepareGrid(req *pb.PrepareGridRequest) (*pb.PrepareGridResponse, error) {
	return c.prepare(req.Grid, req.Rules, nil)
}

func (c *call) watchPrepare(req *pb.WatchPrepareRequest) error {
	ready, err := c.prepare(req.Grid, req.Rules, func(done float64) error { return c.send(&pb.WatchPrepareResponse{Done: done}) })
	if err != nil {
		return err
	}
	return c.send(&pb.WatchPrepareResponse{Done: 1, Ready: ready})
}

func (c *call) prepare(g *pb.Grid, rules *pb.Rules, report func(done float64) error) (*pb.PrepareGridResponse, error) {
	if g.GetId() == "" && g.GetName() == "" {
		return nil, fault.Invalid("grid.id", "or a name is required, since only a stored grid can be prepared; store it with PutGrid or PutMap first")
	}
	p, err := c.readProblem(g, rules)
	if err != nil {
		return nil, err
	}
	if err := c.meter.Queue(); err != nil {
		return nil, err
	}
	index, err := c.lease.Prepare(p, report)
	if err != nil {
		return nil, err
	}
	return &pb.PrepareGridResponse{Index: index.Name, SizeKib: uint32((index.Bytes + 1023) >> 10)}, nil
}
