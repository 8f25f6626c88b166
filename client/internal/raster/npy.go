package raster

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// NPYMagic starts a NumPy file.
const NPYMagic = "\x93NUMPY"

// maxNPYHeader is the limit that NumPy itself keeps to.
const maxNPYHeader = 10_000

var (
	npyType  = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([<>|=]?)([a-zA-Z])(\d{0,3})[^'"]*['"]|\[)`)
	npyOrder = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\dL, ]*)\)`)
	digits   = regexp.MustCompile(`\d+`)

	npyKinds = map[string]string{"": "records", "V": "records", "O": "Python objects", "c": "complex numbers", "U": "text", "S": "text", "M": "dates", "m": "times"}
)

// ReadNPY reads a NumPy array of two dimensions.
func ReadNPY(r io.Reader, guard Guard) (*Raster, error) {
	header, err := readNPYHeader(r)
	if err != nil {
		return nil, err
	}
	kind, order, shape := npyType.FindStringSubmatch(header), npyOrder.FindStringSubmatch(header), npyShape.FindStringSubmatch(header)
	if kind == nil || order == nil || shape == nil {
		return nil, errors.New("the NumPy header lacks its descr, fortran_order or shape")
	}
	s, err := npySample(kind[1], kind[2], kind[3])
	if err != nil {
		return nil, err
	}
	width, height, err := npySize(shape[1], guard)
	if err != nil {
		return nil, err
	}
	raster := &Raster{Header: Header{Width: width, Height: height}, Values: make([]float64, width*height)}
	lines, length, lineStep, step := height, width, width, 1
	if isByColumn := order[1] == "True"; isByColumn {
		lines, length, lineStep, step = width, height, 1, width
	}
	data, values := make([]byte, s.bytesFor(length)), make([]float64, length)
	for line := range lines {
		if err := readFull(r, data); err != nil {
			return nil, err
		}
		s.decode(values, data, false)
		for i, value := range values {
			raster.Values[line*lineStep+i*step] = value
		}
	}
	return raster, nil
}

func readNPYHeader(r io.Reader) (string, error) {
	var start [len(NPYMagic) + 2]byte
	if err := readFull(r, start[:]); err != nil {
		return "", err
	}
	version := start[len(NPYMagic)]
	if string(start[:len(NPYMagic)]) != NPYMagic || version < 1 || version > 3 {
		return "", errors.New("the file is not a NumPy array of version 1, 2 or 3")
	}
	var field [4]byte
	if err := readFull(r, field[:min(2*version, 4)]); err != nil {
		return "", err
	}
	length := binary.LittleEndian.Uint32(field[:])
	if length > maxNPYHeader {
		return "", fmt.Errorf("the NumPy header is past the limit of %d bytes", maxNPYHeader)
	}
	header := make([]byte, length)
	err := readFull(r, header)
	return string(header), err
}

func npySample(order, kind, size string) (sample, error) {
	if what, isOther := npyKinds[kind]; isOther {
		return sample{}, fmt.Errorf("the array holds %s, and a map needs real numbers", what)
	}
	bytes, _ := strconv.Atoi(size)
	s := sample{kind: kind[0], bits: 8 * bytes, order: binary.LittleEndian}
	if kind == "b" {
		s.kind = 'u'
	}
	if order == ">" {
		s.order = binary.BigEndian
	}
	if !s.isKnown() {
		return s, fmt.Errorf("the array's type is %s%s: save it as float64", kind, size)
	}
	return s, nil
}

// npySize takes one band of three dimensions too, as rasterio's read gives it.
func npySize(shape string, guard Guard) (width, height int, _ error) {
	sides := digits.FindAllString(shape, -1)
	switch {
	case len(sides) == 3 && sides[0] == "1":
		sides = sides[1:]
	case len(sides) == 3 && sides[2] == "1":
		sides = sides[:2]
	case len(sides) != 2:
		return 0, 0, fmt.Errorf("the array's shape is (%.40s), and a map has two dimensions", shape)
	}
	rows, _ := strconv.ParseInt(sides[0], 10, 64) // which saturates
	cols, _ := strconv.ParseInt(sides[1], 10, 64)
	return int(cols), int(rows), Admit(guard, cols, rows, BytesPerCell)
}

// NewNPYWriter starts an array of float64.
func NewNPYWriter(w io.Writer, h Header) (Writer, error) {
	const alignment, preamble = 64, len(NPYMagic) + 4
	header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }", h.Height, h.Width)
	header += strings.Repeat(" ", alignment-1-(preamble+len(header))%alignment) + "\n"
	_, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(NPYMagic+"\x01\x00"), uint16(len(header))), header...))
	return newWriter(w, appendDouble), err
}
