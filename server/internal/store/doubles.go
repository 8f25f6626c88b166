package store

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// Doubles are stored little-endian and uncompressed. Measured values hardly shrink, and
// inflating them would take several times as long as a search over them.
const doubleBytes = 8

// canonical gives each meaning one spelling: a wall is +Inf, and zero has no sign.
func canonical(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return math.Inf(1)
	case x == 0:
		return 0
	}
	return x
}

func appendDoubles(b []byte, values ...float64) []byte {
	b = slices.Grow(b, doubleBytes*len(values))
	room := b[len(b):][:doubleBytes*len(values)]
	for i, x := range values {
		binary.LittleEndian.PutUint64(room[doubleBytes*i:doubleBytes*(i+1)], math.Float64bits(canonical(x)))
	}
	return b[:len(b)+len(room)]
}

// decodeDoubles fills values from the start of b.
func decodeDoubles(values []float64, b []byte) []float64 {
	for i := range values {
		values[i], b = math.Float64frombits(binary.LittleEndian.Uint64(b)), b[doubleBytes:]
	}
	return values
}

func writeDoubles(w io.Writer, values []float64) error {
	var buffer []byte
	for chunk := range slices.Chunk(values, chunkSize/doubleBytes) {
		buffer = appendDoubles(buffer[:0], chunk...)
		if _, err := w.Write(buffer); err != nil {
			return err
		}
	}
	return nil
}

func readDoubles(meter work.Meter, r io.Reader, count int) ([]float64, error) {
	if err := meter.Reserve(doubleBytes * int64(count)); err != nil {
		return nil, err
	}
	values, buffer := make([]float64, count), make([]byte, min(doubleBytes*int64(count), chunkSize))
	for chunk := range slices.Chunk(values, chunkSize/doubleBytes) {
		if err := meter.Check(); err != nil {
			return nil, err
		}
		if _, err := io.ReadFull(r, buffer[:doubleBytes*len(chunk)]); err != nil {
			return nil, damage(err)
		}
		decodeDoubles(chunk, buffer)
	}
	return values, nil
}
