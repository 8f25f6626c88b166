package catalog

import (
	"errors"
	"sync"
	"sync/atomic"

	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/pathfind"
)

// errOutdated means that edits cannot bring a compiled map up to date.
var errOutdated = errors.New("the compiled map is outdated")

// A compiled is a stored grid or a named map under one set of rules.
type compiled struct {
	current atomic.Pointer[version]
	outline pathfind.Outline
	// indexed is set while it has an index, and soughtIndex once a saved one has been looked for.
	indexed, soughtIndex atomic.Bool
	// nextBuild is the Unix time before which no background build starts.
	nextBuild atomic.Int64

	// The rest is for a named map.
	named *namedMap
	// advancing holds whoever is making the next version.
	advancing chan struct{}

	mu sync.Mutex
	// users counts the calls on each version.
	users map[*version]int
}

// A version is a compiled map at one revision.
type version struct {
	*pathfind.Map
	revision uint64
	// churn adds up the memory that this version and those before it did not share with
	// their predecessors.
	churn int64
}

// isFresh reports whether preparing would change nothing.
func (v *version) isFresh() bool {
	index, prepared := v.Index()
	return prepared && !index.Stale
}

func newCompiled(m *pathfind.Map, outline pathfind.Outline, named *namedMap, revision uint64) *compiled {
	c := &compiled{outline: outline, named: named}
	if named != nil {
		c.advancing, c.users = make(chan struct{}, 1), map[*version]int{}
	}
	c.current.Store(&version{Map: m, revision: revision})
	return c
}

// Bytes includes what only older versions hold, for as long as calls use them.
func (c *compiled) Bytes() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	current := c.current.Load()
	var apart, churn int64
	for v := range c.users {
		if v != current {
			apart, churn = apart+v.Bytes(), max(churn, current.churn-v.churn)
		}
	}
	return current.Bytes() + min(apart, churn)
}

// A use is a call's hold on a version.
type use struct {
	of      *compiled
	version *version
}

// use keeps a version charged until the lease ends.
func (l *Lease) use(c *compiled, v *version) {
	if c.named != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.users[v]++
		l.uses = append(l.uses, use{c, v})
	}
}

func (u use) end() {
	u.of.mu.Lock()
	defer u.of.mu.Unlock()
	u.of.users[u.version]--
	if u.of.users[u.version] == 0 {
		delete(u.of.users, u.version)
	}
}

// catchUp returns the version at a revision or a later one. Writers leave this to the
// readers, so that an edit costs the same however many sets of rules are in use.
func (l *Lease) catchUp(c *compiled, revision uint64) (*version, error) {
	if v := c.current.Load(); v.revision >= revision {
		return v, nil
	}
	if err := l.awaitTurn(c.advancing); err != nil {
		return nil, err
	}
	defer func() { <-c.advancing }()
	v, head := c.current.Load(), c.named.head.Load()
	if v.revision >= revision {
		return v, nil
	}
	edits, ok := head.EditsAfter(v.revision)
	if !ok {
		return nil, errOutdated
	}
	for _, e := range edits {
		if err := l.meter.Reserve(store.GridBytes(pathfind.Grid{Weights: e.Weights})); err != nil {
			return nil, err
		}
	}
	before := l.meter.Account().Held()
	m, err := v.Edit(l.ctx, edits...)
	if err != nil {
		return nil, err
	}
	next := &version{m, head.Revision(), v.churn + max(0, l.meter.Account().Held()-before)}
	c.current.Store(next)
	return next, nil
}

func (l *Lease) awaitTurn(turn chan struct{}) error {
	return l.meter.Idle(func() error { return takeTurn(l.ctx, turn) })
}
