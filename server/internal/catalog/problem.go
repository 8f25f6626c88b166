package catalog

import (
	"cmp"
	"context"
	"sync/atomic"

	"example.com/gridpath/server/internal/catalog/cache"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/pathfind"
)

// A Problem is a call's grid and rules. It is opened first and compiled last, so that a
// fault in the rest of the call costs no work.
type Problem struct {
	// ID names a stored grid. Without it, Grid is the caller's own.
	ID   string
	Grid pathfind.Grid
	// Edits are for this call alone.
	Edits     []pathfind.Edit
	Rules     pathfind.Rules
	Obstacles pathfind.Obstacles

	// For a stored grid only.
	gridEntry, mapEntry *cache.Entry
	mapKey              cache.Key
	cached              *cachedMap
}

// A cachedMap is a stored grid under one set of rules.
type cachedMap struct {
	*pathfind.Map
	// indexed is set by the first build that gives it an index.
	indexed atomic.Bool
	// nextBuild is the Unix time before which no background build starts.
	nextBuild atomic.Int64
}

// Open validates a problem, and fills in its Grid if it has an ID.
func (l *Lease) Open(p *Problem) error {
	if p.ID == "" {
		if err := p.Rules.Validate(); err != nil {
			return err
		}
		return p.validateChanges()
	}
	key, err := p.Rules.Key()
	if err != nil {
		return err
	}
	p.mapKey = cache.Key{Grid: p.ID, Kind: "map", Rules: key}
	p.Grid, p.gridEntry, err = l.storedGrid(p.ID)
	if err != nil {
		return err
	}
	return p.validateChanges()
}

func (p *Problem) validateChanges() error {
	return cmp.Or(fault.Within("grid", pathfind.ValidateEdits(p.Grid, p.Edits)), p.Obstacles.Validate(p.Grid))
}

// Compile returns an open problem's map, with its edits and obstacles.
func (l *Lease) Compile(p *Problem) (m *pathfind.Map, err error) {
	if p.ID == "" {
		m, err = pathfind.Compile(l.ctx, p.Grid, p.Rules)
	} else {
		m, err = l.compileStored(p)
	}
	if err == nil {
		m, err = m.Edit(l.ctx, p.Edits...)
	}
	if err != nil {
		return nil, err
	}
	return m.WithObstacles(l.ctx, p.Obstacles)
}

func (l *Lease) compileStored(p *Problem) (*pathfind.Map, error) {
	c := l.catalog
	p.mapEntry = c.cache.Get(p.mapKey, p.gridEntry, c.load(func(ctx context.Context, _ *fair.Meter) (cache.Value, error) {
		m, err := pathfind.Compile(ctx, p.Grid, p.Rules)
		return &cachedMap{Map: m}, err
	}))
	value, err := l.await(l.ctx, p.mapEntry)
	if err != nil {
		return nil, err
	}
	p.cached = value.(*cachedMap)
	l.meter.Account().Pin(p.cached.Bytes())
	return p.cached.Map, nil
}

// Brief guesses whether a valid query on an open problem will take under a millisecond or so.
func (c *Catalog) Brief(p *Problem, q *pathfind.Query) bool {
	cached, _ := c.cache.Peek(p.mapKey).(*cachedMap)
	isPlain := q.Algorithm == pathfind.Fastest && !q.Closest && q.StartHeading == pathfind.Offset{} && q.GoalHeading == pathfind.Offset{} &&
		len(p.Edits)+len(p.Obstacles.Blocked)+len(p.Obstacles.Occupied) == 0
	return planner.Brief(p.Grid.Width*p.Grid.Height, len(q.Goals), q.Start.To(q.Goals[0]).Reach(), isPlain && cached != nil && cached.indexed.Load())
}
