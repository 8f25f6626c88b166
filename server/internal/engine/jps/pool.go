package jps

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
)

// A graphPool keeps a family's graphs between searchers.
type graphPool struct {
	mu    sync.Mutex
	spare []*graph // smallest first
	// bytes counts the graphs that are lent out too, as large as they were then.
	bytes atomic.Int64
}

// take returns the graph that has learnt the most.
func (p *graphPool) take() *graph {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.spare) - 1
	if last < 0 {
		return newGraph()
	}
	g := p.spare[last]
	p.spare[last], p.spare = nil, p.spare[:last]
	return g
}

// giveBack keeps a graph, unless the pool would then hold mostBytes or more.
func (p *graphPool) giveBack(g *graph, mostBytes int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bytes.Add(-g.counted)
	g.counted = g.bytes()
	if p.bytes.Load()+g.counted < mostBytes && !g.exhausted() {
		p.bytes.Add(g.counted)
		at, _ := slices.BinarySearchFunc(p.spare, g, func(a, b *graph) int { return cmp.Compare(a.counted, b.counted) })
		p.spare = slices.Insert(p.spare, at, g)
	}
}
