package cornermarks

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/snapshot"
)

// Save writes marks that no edit has changed.
func (m *Marks) Save(s *snapshot.Stream) { m.transfer(s) }

// Load reads the marks of a world.
func Load(s *snapshot.Stream, w *grid.World) (*Marks, error) {
	m, err := withoutNodes(s.Meter(), w)
	if err != nil {
		return nil, err
	}
	m.transfer(s)
	return m, s.Err()
}

func (m *Marks) transfer(s *snapshot.Stream) {
	snapshot.Value(s, &m.nodes)
	snapshot.Value(s, &m.links)
	snapshot.Value(s, &m.built)
	empty := new(tile)
	snapshot.Each(s, &m.tiles, func(s *snapshot.Stream, row *[]*tile) {
		snapshot.Each(s, row, func(s *snapshot.Stream, pointer **tile) {
			if snapshot.Holds(s, *pointer != nil && len((*pointer).costs) > 0) {
				snapshot.Pointee(s, pointer).transfer(s)
			} else if s.Loads() {
				*pointer = empty
			}
		})
	})
}

func (t *tile) transfer(s *snapshot.Stream) {
	snapshot.Slice(s, &t.costs)
	snapshot.Each(s, &t.links, snapshot.Slice)
	snapshot.Value(s, &t.rows)
}
