package grid

import "encoding/binary"

// Interleave gives each cell a byte in masks, whose bit i is its bit in words[i].
// Only the first 64 masks are set.
func Interleave(words *[8]uint64, masks []uint8) {
	for col := 0; col < min(64, len(masks)); col += 8 {
		var eight uint64
		for i, word := range words {
			eight |= bitsToBytes[uint8(word>>col)] << i
		}
		putBytes(masks[col:], eight)
	}
}

// bitsToBytes moves each bit of a byte to the bottom of a byte of its own.
var bitsToBytes = func() (table [256]uint64) {
	for b := range table {
		for bit := range 8 {
			table[b] |= uint64(b>>bit&1) << (8 * bit)
		}
	}
	return table
}()

// Spread gives each cell of a word a byte in cells: value if its bit is set, and
// otherwise 0. Only the first 64 cells are set.
func Spread(word uint64, value uint8, cells []uint8) {
	for col := 0; col < min(64, len(cells)); col += 8 {
		putBytes(cells[col:], bitsToBytes[uint8(word>>col)]*uint64(value))
	}
}

// putBytes stores as many of eight bytes as there is room for.
func putBytes(to []uint8, eight uint64) {
	if len(to) >= 8 {
		binary.LittleEndian.PutUint64(to, eight)
		return
	}
	for i := range to {
		to[i] = uint8(eight >> (8 * i))
	}
}

// maskBits gathers 64 cells into a bit each, if all are 0 or 1.
func maskBits(cells []uint8) (word uint64, isMask bool) {
	if len(cells) != 64 {
		return 0, false
	}
	for col := 0; col < 64; col += 8 {
		eight := binary.LittleEndian.Uint64(cells[col:])
		if eight&^0x0101010101010101 != 0 {
			return 0, false
		}
		word |= eight * 0x0102040810204080 >> 56 << col // The product has every byte's bit in its top byte.
	}
	return word, true
}
