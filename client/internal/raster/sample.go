package raster

import (
	"encoding/binary"
	"math"
)

// A sample is the way that a file stores one number.
type sample struct {
	kind  byte // NumPy's letter: 'u', 'i' or 'f'
	bits  int
	order binary.ByteOrder
}

func (s sample) isKnown() bool {
	switch s.bits {
	case 16, 32, 64:
		return s.kind == 'u' || s.kind == 'i' || s.kind == 'f'
	case 8:
		return s.kind == 'u' || s.kind == 'i'
	case 1, 2, 4:
		return s.kind == 'u'
	}
	return false
}

func (s sample) bytesFor(count int) int { return (count*s.bits + 7) / 8 }

// decode fills values from the start of data. With isDifference, each sample is
// stored as what it adds to the one before.
func (s sample) decode(values []float64, data []byte, isDifference bool) {
	var last uint64
	for i := range values {
		word := s.word(data, i)
		if isDifference {
			word = (word + last) << (64 - s.bits) >> (64 - s.bits)
			last = word
		}
		values[i] = s.value(word)
	}
}

func (s sample) word(data []byte, i int) uint64 {
	switch s.bits {
	case 64:
		return s.order.Uint64(data[8*i:])
	case 32:
		return uint64(s.order.Uint32(data[4*i:]))
	case 16:
		return uint64(s.order.Uint16(data[2*i:]))
	}
	return uint64(data[i*s.bits/8] << (i * s.bits % 8) >> (8 - s.bits))
}

func (s sample) value(word uint64) float64 {
	switch {
	case s.kind == 'u':
		return float64(word)
	case s.kind == 'i':
		return float64(int64(word) << (64 - s.bits) >> (64 - s.bits))
	case s.bits == 64:
		return math.Float64frombits(word)
	case s.bits == 32:
		return float64(math.Float32frombits(uint32(word)))
	}
	return halfFloat(word)
}

func halfFloat(word uint64) float64 {
	sign, exponent, fraction := 1-2*float64(word>>15), int(word>>10&31), float64(word&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}
