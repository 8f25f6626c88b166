package store

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"strings"

	"example.com/gridpath/server/pathfind"
)

// chunkSize is how many bytes are handled between looks at the context.
const chunkSize = 64 << 10

// The form of an id.
const (
	idLength = 2 * sha256.Size
	idDigits = "0123456789abcdef"
)

// ID returns the name that a grid, whole or in [Bands], is stored under. Callers keep ids, so
// this must never change.
func ID(grid ...pathfind.Grid) string {
	bands := Bands(grid)
	head := headerOf(bands)
	sum := newIDHash(head)
	_ = encodeTraits(sum, bands) // A hash takes any write.
	if !traitsOf(bands[0]).has(hasWeights) {
		for chunk := range bands.values() {
			sum.Write(chunk)
		}
	}
	return sum.id()
}

// ValidID reports whether id has the form that [ID] returns.
func ValidID(id string) bool {
	return len(id) == idLength && strings.Trim(id, idDigits) == ""
}

// An idHash computes an id from all that follows the header, before compression.
type idHash struct{ hash.Hash }

// newIDHash begins with a plain grid's size, or any other's whole header. No width reads as the
// header's magic, so the two kinds never share an id.
func newIDHash(head header) idHash {
	sum := sha256.New()
	if head.Version == plainVersion {
		sum.Write(appendFixed(nil, [...]uint32{head.Width, head.Height}))
	} else {
		sum.Write(sealed(head))
	}
	return idHash{sum}
}

func (h idHash) id() string { return hex.EncodeToString(h.Sum(nil)) }
