// Package notation reads and writes values as users type them: numbers, moves and
// legends, and places, headings and lengths in cells or metres.
package notation

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// ParseNumber reads a finite number.
func ParseNumber(text string) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return number, nil
}

// parsePair reads "3,4", or "(3, 4)".
func parsePair(text string) (first, second float64, ok bool) {
	inner := strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("()[]", r) })
	left, right, _ := strings.Cut(inner, ",")
	first, firstErr := ParseNumber(left)
	second, secondErr := ParseNumber(right)
	return first, second, firstErr == nil && secondErr == nil
}

func isInt32(number float64) bool {
	return number == math.Trunc(number) && math.Abs(number) <= math.MaxInt32
}

func parseOffset(text string) (*pb.Offset, error) {
	dRow, dCol, ok := parsePair(text)
	if !ok || !isInt32(dRow) || !isInt32(dCol) {
		return nil, fmt.Errorf("%q is not DROW,DCOL", text)
	}
	return &pb.Offset{DRow: int32(dRow), DCol: int32(dCol)}, nil
}
