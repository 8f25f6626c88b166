package grid

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"example.com/gridpath/server/internal/work"
)

// Digest returns a hash of all that the cost of a path depends on, obstacles apart.
func (w *World) Digest(meter work.Meter) (digest [sha256.Size]byte, err error) {
	hash, pace := sha256.New(), work.Pace(meter)
	buffer := fmt.Appendf(nil, "%d %d %v %q", w.Width, w.Height, w.Lightest, w.Rules.Key())
	for row := range w.Height {
		for col := 0; col < w.Width; col += 64 {
			buffer = w.appendGround(buffer, Cell{row, col})
		}
		hash.Write(buffer)
		if err := pace.Spend(2 * len(buffer)); err != nil {
			return digest, err
		}
		buffer = buffer[:0]
	}
	hash.Sum(digest[:0])
	return digest, nil
}

// appendGround describes 64 cells from c rightwards: which are open, and where the weight changes.
func (w *World) appendGround(buffer []byte, c Cell) []byte {
	buffer = binary.LittleEndian.AppendUint64(buffer, w.OpenCells.Word(c))
	if w.Uniform() {
		return buffer
	}
	var weights [64]float64
	w.Weights(c, weights[:])
	for i, weight := range weights {
		if i == 0 || weight != weights[i-1] {
			buffer = binary.LittleEndian.AppendUint64(append(buffer, byte(i)), math.Float64bits(weight))
		}
	}
	return append(buffer, byte(len(weights)))
}
