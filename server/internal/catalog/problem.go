package catalog

import (
	"cmp"
	"context"
	"errors"

	"example.com/gridpath/server/internal/catalog/cache"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/pathfind"
)

// A Source names a stored grid by ID, or a map by Name, or neither.
type Source struct {
	ID, Name string
	// Revision is the least that will do.
	Revision uint64
}

// Inline reports whether the grid is the caller's own.
func (s Source) Inline() bool { return s.ID == "" && s.Name == "" }

// A Problem is a call's grid and rules. It is opened first and compiled last, so that a
// fault in the rest of the call costs no work.
type Problem struct {
	// Once a named map is compiled, its Revision is the one that answers.
	Source
	// Grid has only its size, for a named map.
	Grid pathfind.Grid
	// Edits are for this call alone.
	Edits     []pathfind.Edit
	Rules     pathfind.Rules
	Obstacles pathfind.Obstacles

	// Not for an inline grid.
	named                 *namedMap
	sourceEntry, mapEntry *cache.Entry
	mapKey                cache.Key
	compiled              *compiled
}

// Open validates a problem, and fills in its Grid unless that is inline.
func (l *Lease) Open(p *Problem) error {
	var err error
	if p.Inline() {
		err = p.Rules.Validate()
	} else {
		err = l.openStored(p)
	}
	if err != nil {
		return err
	}
	return cmp.Or(fault.Within("grid", pathfind.ValidateEdits(p.Grid, p.Edits)), p.Obstacles.Validate(p.Grid))
}

func (l *Lease) openStored(p *Problem) error {
	rules, err := p.Rules.Key()
	if err != nil {
		return err
	}
	if p.Name == "" {
		p.mapKey = cache.Key{Grid: p.ID, Kind: "map", Rules: rules}
		p.Grid, p.sourceEntry, err = l.storedGrid(p.ID)
		return err
	}
	named, entry, head, err := l.openName(p.Name, p.Revision)
	if err == nil {
		p.mapKey, p.named, p.sourceEntry = madeFrom(p.Name, "map", rules), named, entry
		p.Grid, p.Revision = head.Bounds(), head.Revision()
	}
	return err
}

// Compile returns an open problem's map, with its edits and obstacles.
func (l *Lease) Compile(p *Problem) (m *pathfind.Map, err error) {
	if p.Inline() {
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
	v, err := l.findVersion(p)
	for errors.Is(err, errOutdated) {
		p.mapEntry.Forget()
		v, err = l.findVersion(p)
	}
	if err != nil {
		return nil, err
	}
	if v.Width() != p.Grid.Width || v.Height() != p.Grid.Height {
		return nil, store.ErrSuperseded // The call was checked against the old size.
	}
	p.Revision = v.revision
	l.use(p.compiled, v)
	l.catalog.restoreOnFirstUse(p.compiled, p.mapEntry)
	l.meter.Account().Pin(v.Bytes())
	return v.Map, nil
}

func (l *Lease) findVersion(p *Problem) (*version, error) {
	c, g, rules, named := l.catalog, p.Grid, p.Rules, p.named
	p.mapEntry = c.cache.Get(p.mapKey, p.sourceEntry, c.load(func(ctx context.Context, meter *fair.Meter) (cache.Value, error) {
		if named != nil {
			return c.compileNamed(ctx, meter, named, rules)
		}
		m, err := pathfind.Compile(ctx, g, rules)
		return newCompiled(m, nil, 0), err
	}))
	value, err := l.await(l.ctx, p.mapEntry)
	if errors.Is(err, store.ErrNoMap) && named.head.Load().Exists() {
		return nil, errOutdated // The load that this call joined was older than a put.
	} else if err != nil {
		return nil, err
	}
	p.compiled = value.(*compiled)
	return l.catchUp(p.compiled, p.Revision)
}

func (c *Catalog) compileNamed(ctx context.Context, meter *fair.Meter, named *namedMap, rules pathfind.Rules) (cache.Value, error) {
	lease := c.Lease(ctx, meter)
	defer lease.Release()
	g, revision, err := lease.cells(named)
	if err != nil {
		return nil, err
	}
	m, err := pathfind.Compile(ctx, g, rules)
	c.awaitQuiet(named) // It may have been prepared before it was replaced.
	return newCompiled(m, named, revision), err
}

// Brief guesses whether a valid query on an open problem will take under a millisecond or so.
func (c *Catalog) Brief(p *Problem, q *pathfind.Query) bool {
	cached, _ := c.cache.Peek(p.mapKey).(*compiled)
	isPlain := q.Algorithm == pathfind.Fastest && !q.Closest && q.StartHeading == pathfind.Offset{} && q.GoalHeading == pathfind.Offset{} &&
		len(p.Edits)+len(p.Obstacles.Blocked)+len(p.Obstacles.Occupied) == 0
	return planner.Brief(p.Grid.Width*p.Grid.Height, len(q.Goals), q.Start.To(q.Goals[0]).Reach(), isPlain && cached != nil && cached.indexed.Load())
}
