package ch

import (
	"runtime"

	"example.com/gridpath/server/internal/index/snapshot"
)

// Transfer saves a hierarchy, or loads a zero one.
func (h *Hierarchy) Transfer(s *snapshot.Stream) {
	snapshot.Slice(s, &h.rankOf)
	snapshot.Slice(s, &h.nodeOf)
	snapshot.Value(s, &h.hubs)
	snapshot.Value(s, &h.slack)
	snapshot.Value(s, &h.bytes)
	symmetric := snapshot.Holds(s, h.symmetric())
	snapshot.Pointee(s, &h.up).transfer(s)
	if !symmetric {
		snapshot.Pointee(s, &h.down).transfer(s)
	} else if s.Loads() {
		h.down = h.up
	}
	if s.Loads() {
		h.spare = make(chan *Query, runtime.GOMAXPROCS(0))
	}
}

func (d *side) transfer(s *snapshot.Stream) {
	snapshot.Each(s, &d.blocks, func(s *snapshot.Stream, pointer **block) {
		b := snapshot.Pointee(s, pointer)
		snapshot.Slice(s, &b.arcs)
		snapshot.Slice(s, &b.runs)
		snapshot.Value(s, &b.last)
	})
	snapshot.Each(s, &d.labels, func(s *snapshot.Stream, l *label) { snapshot.Slice(s, (*[]entry)(l)) })
}
