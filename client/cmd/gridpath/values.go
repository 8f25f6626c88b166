package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"google.golang.org/protobuf/reflect/protoreflect"

	"example.com/gridpath/client/internal/wording"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// protoEnum is any enum of the API.
type protoEnum interface {
	~int32
	protoreflect.Enum
	fmt.Stringer
}

// enumFlag is a flag that takes an enum's names, so that it keeps up with the API.
type enumFlag[E protoEnum] struct{ target *E }

func (f enumFlag[E]) Type() string { return "name" }

func (f enumFlag[E]) String() string {
	if *f.target == 0 {
		return ""
	}
	return enumName(*f.target)
}

// Set takes "a-star", "astar" and the API's own "ALGORITHM_A_STAR" alike.
func (f enumFlag[E]) Set(text string) error {
	plain := strings.NewReplacer("-", "", "_", "")
	for _, value := range enumValues[E]() {
		if strings.EqualFold(plain.Replace(text), plain.Replace(enumName(value))) || text == value.String() {
			*f.target = value
			return nil
		}
	}
	return errors.New("use " + enumChoices[E]())
}

// enumValues leaves out the first, which is "unspecified".
func enumValues[E protoEnum]() []E {
	var values []E
	all := E(0).Descriptor().Values()
	for i := 1; i < all.Len(); i++ {
		values = append(values, E(all.Get(i).Number()))
	}
	return values
}

func enumChoices[E protoEnum]() string {
	var names []string
	for _, value := range enumValues[E]() {
		names = append(names, enumName(value))
	}
	return strings.Join(names, "|")
}

// enumName turns MOVE_SET_DEATH_KNIGHT into death-knight.
func enumName[E protoEnum](value E) string {
	prefix := strings.TrimSuffix(E(0).String(), "UNSPECIFIED")
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(value.String(), prefix), "_", "-"))
}

// optionalFloat is a flag for a field where 0 differs from unset.
type optionalFloat struct{ target **float64 }

func (f optionalFloat) Type() string { return "float" }

func (f optionalFloat) String() string {
	if *f.target == nil {
		return ""
	}
	return formatNumber(**f.target)
}

func (f optionalFloat) Set(text string) error {
	number, err := parseNumber(text)
	*f.target = &number
	return err
}

func parseNumber(text string) (float64, error) {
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
	first, firstErr := parseNumber(left)
	second, secondErr := parseNumber(right)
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

// formatNumber writes whole numbers in full, and others to the ten digits that
// the API vouches for, so three steps of 0.1 read 0.3.
func formatNumber(number float64) string {
	switch {
	case math.IsInf(number, 1):
		return "inf"
	case number == 0:
		return "0" // never -0
	case number == math.Trunc(number) || math.Abs(number) >= 1e10:
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return strconv.FormatFloat(number, 'g', 10, 64)
}

// count writes "1 step" or "2 steps".
func count[N int | int32 | uint32](n N, noun string) string {
	return fmt.Sprintf("%d %s", n, wording.Noun(n, noun))
}
