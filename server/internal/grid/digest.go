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
	buffer := fmt.Appendf(nil, "%d %d %v %v %v %q", w.Width, w.Height, w.Shape, w.Links, w.Lightest, w.Key())
	for row := range w.Height {
		for col := 0; col < w.Width; col += 64 {
			buffer = w.appendSlopesAndExits(w.appendGround(buffer, Cell{row, col}), Cell{row, col})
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

func (w *World) appendSlopesAndExits(buffer []byte, c Cell) []byte {
	if w.Heights == nil && w.barred == nil {
		return buffer
	}
	for at := range CellsOf(c, w.OpenCells.Word(c)) {
		if w.Heights != nil {
			buffer = binary.LittleEndian.AppendUint64(buffer, math.Float64bits(w.Heights.At(at)))
		}
		buffer = append(buffer, w.Values.At(at))
	}
	return buffer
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
