package alt

import "example.com/gridpath/server/internal/index/snapshot"

// Transfer saves a table, or loads a zero one.
func (t *Table) Transfer(s *snapshot.Stream) {
	snapshot.Value(s, &t.width)
	snapshot.Value(s, &t.bytes)
	snapshot.Each(s, &t.from, transferField)
	if symmetric := !s.Loads() && &t.to[0].ticks[0] == &t.from[0].ticks[0]; !snapshot.Holds(s, symmetric) {
		snapshot.Each(s, &t.to, transferField)
	} else if s.Loads() {
		t.to = t.from
	}
}

func transferField(s *snapshot.Stream, f *field) {
	snapshot.Slice(s, &f.ticks)
	snapshot.Value(s, &f.worth)
	snapshot.Value(s, &f.spare)
}
