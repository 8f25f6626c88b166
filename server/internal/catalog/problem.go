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
	// Grid is the caller's own, if the problem is inline.
	Grid    pathfind.Grid
	Outline pathfind.Outline
	// Edits are for this call alone.
	Edits     []pathfind.Edit
	Rules     pathfind.Rules
	Obstacles pathfind.Obstacles
	// Queries is about how many paths the call asks for, if more than one.
	Queries int

	// Not for an inline grid.
	named                 *namedMap
	sourceEntry, mapEntry *cache.Entry
	mapKey                cache.Key
	compiled              *compiled
}

// Open validates a problem, and fills in its Outline.
func (l *Lease) Open(p *Problem) error {
	var err error
	if p.Inline() {
		p.Outline = p.Grid.Outline()
		err = p.Rules.Validate(p.Outline)
	} else {
		err = l.openStored(p)
	}
	if err != nil {
		return err
	}
	return cmp.Or(fault.Within("grid", pathfind.ValidateEdits(p.Outline, p.Edits)), p.Obstacles.Validate(p.Outline))
}

func (l *Lease) openStored(p *Problem) (err error) {
	if p.Name == "" {
		p.mapKey = cache.Key{Grid: p.ID, Kind: "map"}
		p.Outline, p.sourceEntry, err = l.openID(p.ID)
	} else {
		var head *store.Head
		p.mapKey = madeFrom(p.Name, "map", "")
		if p.named, p.sourceEntry, head, err = l.openName(p.Name, p.Revision); err == nil {
			p.Outline, p.Revision = head.Outline(), head.Revision()
		}
	}
	if err == nil {
		p.mapKey.Rules, err = l.catalog.keys.of(p.Rules, p.Outline)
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
	if p.compiled.outline != p.Outline {
		return nil, store.ErrSuperseded // The call was checked against the old outline.
	}
	p.Revision = v.revision
	l.use(p.compiled, v)
	l.restoreOnFirstUse(p)
	l.meter.Account().Pin(v.Bytes())
	return v.Map, nil
}

func (l *Lease) findVersion(p *Problem) (*version, error) {
	c, key, rules, named := l.catalog, p.mapKey, p.Rules, p.named
	p.mapEntry = c.cache.Get(p.mapKey, p.sourceEntry, c.load(func(ctx context.Context, meter *fair.Meter) (cache.Value, error) {
		lease := c.Lease(ctx, meter)
		defer lease.Release()
		if named != nil {
			return lease.compileNamed(named, rules, key.Rules)
		}
		g, err := lease.storedGrid(key.Grid)
		if err != nil {
			return nil, err
		}
		return lease.compile(g.Grid, rules, nil, 0)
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

func (l *Lease) compileNamed(named *namedMap, rules pathfind.Rules, key string) (cache.Value, error) {
	g, revision, err := l.cells(named)
	if err != nil {
		return nil, err
	}
	if now, _ := rules.Key(g.Outline()); now != key {
		return nil, store.ErrSuperseded // The rules mean something else on the grid that replaced it.
	}
	defer l.catalog.awaitQuiet(named) // It may have been prepared before it was replaced.
	return l.compile(g, rules, named, revision)
}

func (l *Lease) compile(g pathfind.Grid, rules pathfind.Rules, named *namedMap, revision uint64) (cache.Value, error) {
	m, err := pathfind.Compile(l.ctx, g, rules)
	return newCompiled(m, g.Outline(), named, revision), err
}

// Brief guesses whether a valid query on an open problem will take under a millisecond or so.
func (c *Catalog) Brief(p *Problem, q *pathfind.Query) bool {
	cached, _ := c.cache.Peek(p.mapKey).(*compiled)
	isPlain := q.Algorithm == pathfind.Fastest && !q.Closest && q.StartHeading == pathfind.Offset{} && q.GoalHeading == pathfind.Offset{} &&
		len(p.Edits)+len(p.Obstacles.Blocked)+len(p.Obstacles.Occupied) == 0
	return planner.Brief(p.Outline.Width*p.Outline.Height, len(q.Goals), q.Start.To(q.Goals[0]).Reach(), isPlain && cached != nil && cached.indexed.Load())
}

// BriefField is Brief for a field that is cropped to what it reaches.
func BriefField(p *Problem, q *pathfind.FieldQuery) bool {
	steps := float64(pathfind.MaxGridSide)
	if stepCost := *cmp.Or(p.Rules.StepCost, new(1.0)); q.MaxCost != nil && *q.MaxCost < steps*stepCost {
		steps = *q.MaxCost / stepCost
	}
	return planner.Brief(p.Outline.Width*p.Outline.Height, len(q.Origins), int(steps), false)
}
