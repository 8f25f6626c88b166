package notation

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"example.com/gridpath/client/internal/wording"
	"example.com/gridpath/client/mapfile"
	"example.com/gridpath/server/pathfind"
)

// A length is a distance as it was typed.
type length struct {
	number float64
	unit   lengthUnit
}

type lengthUnit string

const (
	noUnit   lengthUnit = ""
	inCells  lengthUnit = "cells"
	inMetres lengthUnit = "m"
)

// parseLength reads "3", "3cells" or "0.2m".
func parseLength(text string) (length, error) {
	digits := strings.TrimRightFunc(strings.TrimSpace(text), unicode.IsLetter)
	unit, known := map[string]lengthUnit{"": noUnit, "cell": inCells, "cells": inCells, "m": inMetres}[strings.TrimSpace(text)[len(digits):]]
	number, err := ParseNumber(digits)
	if err != nil || !known || number < 0 {
		return length{}, fmt.Errorf("%q is not a length, such as 3, 3cells or 0.2m", text)
	}
	return length{number, unit}, nil
}

// inCells converts a length on a map, and says which unit it was in.
func (u Units) inCells(text string, m *mapfile.Map) (float64, lengthUnit, error) {
	l, err := parseLength(text)
	if err != nil || l.number == 0 {
		return 0, l.unit, err
	}
	if l.unit == noUnit && u.Frame != nil {
		l.unit = inMetres
	}
	switch number := wording.Number(l.number); {
	case l.unit == inMetres && m.Frame == nil:
		_, why := m.Metres()
		return 0, l.unit, fmt.Errorf("the length is in metres, but %w", why)
	case l.unit == inMetres:
		return m.Frame.Cells(l.number), l.unit, nil
	case l.unit == noUnit && m.Frame != nil:
		return 0, l.unit, fmt.Errorf("on a map in metres, a length needs its unit: write %sm or %[1]scells, or give --metres", number)
	case l.unit == noUnit && m.Occupancy != nil:
		return 0, l.unit, fmt.Errorf("on a ROS map's image, a length needs its unit: write %scells, or give the map's YAML and %[1]sm", number)
	case l.unit == noUnit && m.IsStored() && m.Placement == nil && l.number < 0.5:
		// So little of a cell is far more likely to be metres.
		return 0, l.unit, fmt.Errorf("this stored grid has no metres: give the map's YAML and %sm, or write %[1]scells", number)
	}
	return l.number, l.unit, nil
}

// ParseDistance reads a length on a map, and returns it in cells.
func (u Units) ParseDistance(text string, m *mapfile.Map) (float64, error) {
	cells, _, err := u.inCells(text, m)
	return cells, err
}

// ParseSide reads the side of a square agent. One in metres is rounded up to
// whole cells, so that the square covers the agent.
func (u Units) ParseSide(text string, m *mapfile.Map) (int32, error) {
	cells, unit, err := u.inCells(text, m)
	if unit == inMetres {
		cells = math.Ceil(cells)
	}
	if err == nil && (!isInt32(cells) || cells > pathfind.MaxBody) {
		return 0, fmt.Errorf("%q is not a whole number of cells up to %d", text, pathfind.MaxBody)
	}
	return int32(cells), err
}
