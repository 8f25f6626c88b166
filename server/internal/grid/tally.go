package grid

import (
	"math"
	"slices"
)

// A spectrum describes a set of weights or costs.
type spectrum struct {
	// values are in order. If they are partial, they are only the least, the least above 0 and the
	// greatest, and fractions says whether any at all is not whole.
	values             []float64
	partial, fractions bool
}

func (s spectrum) equal(t spectrum) bool {
	return slices.Equal(s.values, t.values) && s.partial == t.partial && s.fractions == t.fractions
}

// samples returns values whose multiples are all whole only if those of the whole set are.
func (s spectrum) samples() []float64 {
	if s.partial {
		return append(slices.Clone(s.values), 1)
	}
	return s.values
}

// A tally counts each value while there are few, so that it notices when edits take one away.
// After that its spectrum only ever widens.
type tally struct {
	seen   spectrum
	counts []int
}

const mostTallied = 256

func (t *tally) clone() tally {
	return tally{spectrum{slices.Clone(t.seen.values), t.seen.partial, t.seen.fractions}, slices.Clone(t.counts)}
}

func (t *tally) spectrum() spectrum { return t.clone().seen }

// add counts a value some more times, or fewer.
func (t *tally) add(value float64, times int) {
	s := &t.seen
	if s.partial {
		if times > 0 {
			t.widen(value)
		}
		return
	}
	i, known := slices.BinarySearch(s.values, value)
	if !known {
		s.values, t.counts = slices.Insert(s.values, i, value), slices.Insert(t.counts, i, 0)
	}
	t.counts[i] += times
	if t.counts[i] == 0 {
		s.values, t.counts = slices.Delete(s.values, i, i+1), slices.Delete(t.counts, i, i+1)
	}
	if all := s.values; len(all) > mostTallied {
		*t = tally{seen: spectrum{values: []float64{all[0], math.Inf(1), 0}, partial: true}}
		for _, value := range all {
			t.widen(value)
		}
	}
}

// ends gives a partial tally's least value above 0, its greatest, and whether it has a fraction.
func (t *tally) ends() (low, high float64, fractions bool) {
	return t.seen.values[1], t.seen.values[2], t.seen.fractions
}

func (t *tally) widen(value float64) {
	ends := (*[3]float64)(t.seen.values)
	if value < ends[0] {
		ends[0] = value
	}
	if value < ends[1] && value > 0 {
		ends[1] = value
	}
	if value > ends[2] {
		ends[2] = value
	}
	t.seen.fractions = t.seen.fractions || !IsWhole(value)
}
