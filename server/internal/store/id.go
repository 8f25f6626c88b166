package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"iter"
	"slices"
	"strings"

	"example.com/gridpath/server/pathfind"
)

// chunkSize is how many values are handled between looks at the context.
const chunkSize = 64 << 10

// The form of an id.
const (
	idLength = 2 * sha256.Size
	idDigits = "0123456789abcdef"
)

// ones is a chunk of an open board.
var ones = bytes.Repeat([]byte{1}, chunkSize)

// ID returns the name that g is stored under: the SHA-256 of its width, height
// and values. Callers keep ids, so this must never change.
func ID(g pathfind.Grid) string {
	sum := newIDHash(g.Width, g.Height)
	for chunk := range chunks(g) {
		sum.Write(chunk)
	}
	return sum.id()
}

// ValidID reports whether id has the form that [ID] returns.
func ValidID(id string) bool {
	return len(id) == idLength && strings.Trim(id, idDigits) == ""
}

// An idHash computes an id from the values that are written to it.
type idHash struct{ hash.Hash }

func newIDHash(width, height int) idHash {
	sum := sha256.New()
	sum.Write(appendSize(nil, width, height))
	return idHash{sum}
}

func (h idHash) id() string { return hex.EncodeToString(h.Sum(nil)) }

func appendSize(b []byte, width, height int) []byte {
	b = binary.BigEndian.AppendUint32(b, uint32(width))
	return binary.BigEndian.AppendUint32(b, uint32(height))
}

// chunks yields g's values in order, those of an open board too.
func chunks(g pathfind.Grid) iter.Seq[[]byte] {
	if g.Cells != nil {
		return slices.Chunk(g.Cells, chunkSize)
	}
	return func(yield func([]byte) bool) {
		for left := g.Width * g.Height; left > 0; left -= chunkSize {
			if !yield(ones[:min(left, chunkSize)]) {
				return
			}
		}
	}
}
