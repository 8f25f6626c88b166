package store

import (
	"encoding/binary"
	"errors"

	"example.com/gridpath/server/pathfind"
)

// An edit is stored as its row, column, height and width, one of these forms, and its values.
const (
	oneValue byte = iota
	everyCell
	oneWeight
	everyWeight

	editHeaderSize = 17
)

func encodeEdits(edits []pathfind.Edit) []byte {
	size := 0
	for _, e := range edits {
		size += editHeaderSize + max(len(e.Cells), doubleBytes*max(len(e.Weights), 1))
	}
	b := make([]byte, 0, size)
	for _, e := range edits {
		for _, number := range [...]int{e.At.Row, e.At.Col, max(e.Height, 1), max(e.Width, 1)} {
			b = binary.BigEndian.AppendUint32(b, uint32(number))
		}
		switch {
		case len(e.Weights) > 0:
			b = appendDoubles(append(b, everyWeight), e.Weights...)
		case e.Weight != nil:
			b = appendDoubles(append(b, oneWeight), *e.Weight)
		case len(e.Cells) > 0:
			b = append(append(b, everyCell), e.Cells...)
		default:
			b = append(b, oneValue, e.Value)
		}
	}
	return b
}

// A storedEdit is an edit whose values are still encoded.
type storedEdit struct {
	row, col, height, width uint32
	form                    byte
	values                  []byte
}

// eachEdit visits encoded edits, whose values stay where they are.
func eachEdit(b []byte, visit func(storedEdit)) error {
	for len(b) > 0 {
		if len(b) <= editHeaderSize {
			return damage(errors.New("an edit is cut short"))
		}
		number := func(i int) uint32 { return binary.BigEndian.Uint32(b[4*i:]) }
		e := storedEdit{number(0), number(1), number(2), number(3), b[editHeaderSize-1], b[editHeaderSize:]}
		area := min(uint64(e.height)*uint64(e.width), maxCells+1)
		sizes := [...]uint64{oneValue: 1, everyCell: area, oneWeight: doubleBytes, everyWeight: doubleBytes * area}
		if int(e.form) >= len(sizes) || sizes[e.form] > uint64(len(e.values)) {
			return damage(errors.New("malformed edit"))
		}
		e.values, b = e.values[:sizes[e.form]], e.values[sizes[e.form]:]
		visit(e)
	}
	return nil
}

// decode shares the edit's cells, and copies its weights.
func (s storedEdit) decode() pathfind.Edit {
	e := pathfind.Edit{At: pathfind.Cell{Row: int(s.row), Col: int(s.col)}, Height: int(s.height), Width: int(s.width)}
	switch s.form {
	case oneValue:
		e.Value = s.values[0]
	case everyCell:
		e.Cells = s.values
	case oneWeight:
		e.Weight = &decodeDoubles(make([]float64, 1), s.values)[0]
	case everyWeight:
		e.Weights = decodeDoubles(make([]float64, len(s.values)/doubleBytes), s.values)
	}
	return e
}
