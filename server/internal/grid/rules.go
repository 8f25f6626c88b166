package grid

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
)

// Rules price the moves over a grid. A new field reaches [Rules.Key] by itself, but
// must be given a trait: see [Traits].
type Rules struct {
	Moves    []Move
	StepCost float64
	// Terrain lists the values that do not have their usual weight and exits.
	Terrain []Terrain
	Turns   Turns
	Body    Body
	// MeanCharge makes a move pay the mean weight of its two cells, and not that of the second.
	MeanCharge bool
	Climb      Climb
	// AnyAngle asks for straight lines. Moves must be Orthogonal, which join the same cells.
	AnyAngle bool
}

// A Terrain gives a value a weight, or +Inf for a wall.
type Terrain struct {
	Value  byte
	Weight float64
	// Exits, if there are any, are the only moves that leave it.
	Exits []Offset
}

// DefaultRules returns orthogonal moves with free turns.
func DefaultRules() Rules {
	return Rules{Moves: Orthogonal(), StepCost: 1, Turns: Turns{MaxAngle: 180}}
}

// UsualWeight makes 0 a wall, and any other value its own weight.
func UsualWeight(value byte) float64 {
	if value == 0 {
		return math.Inf(1)
	}
	return float64(value)
}

// normal returns the rules with their lists in one order, whatever they came in.
// No price is -0, since engines compare costs by their bits.
func (r Rules) normal() Rules {
	r.Moves = slices.Clone(r.Moves)
	for i, m := range r.Moves {
		r.Moves[i] = m.normal()
	}
	slices.SortFunc(r.Moves, compareMoves)

	r.Terrain = slices.Clone(r.Terrain)
	for i, t := range r.Terrain {
		exits := slices.Compact(slices.SortedFunc(slices.Values(t.Exits), compareOffsets))
		if len(exits) == len(r.Moves) || !IsFinite(t.Weight) {
			exits = nil
		}
		r.Terrain[i] = Terrain{t.Value, math.Abs(t.Weight), exits}
	}
	r.Terrain = slices.DeleteFunc(r.Terrain, func(t Terrain) bool { return t.Weight == UsualWeight(t.Value) && t.Exits == nil })
	slices.SortFunc(r.Terrain, func(a, b Terrain) int { return cmp.Compare(a.Value, b.Value) })

	r.StepCost, r.Turns.Cost, r.Turns.CostPer90 = math.Abs(r.StepCost), math.Abs(r.Turns.Cost), math.Abs(r.Turns.CostPer90)
	r.Body.wholeCell = r.AnyAngle && r.Body.Radius > 0
	r.Body, r.Climb = r.Body.normal(), r.Climb.normal()
	if r.Turns.MinRun == 1 && r.Turns.MaxRun > 0 {
		r.Turns.MinRun = 0
	}
	return r
}

// Key returns a string that two Rules share only if they mean the same.
func (r Rules) Key() string {
	r = r.normal()
	return string(appendKey(make([]byte, 0, 256), reflect.ValueOf(&r).Elem()))
}

func appendKey(key []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Bool:
		return strconv.AppendBool(key, v.Bool())
	case reflect.Int:
		return binary.AppendVarint(key, v.Int())
	case reflect.Uint8:
		return append(key, byte(v.Uint()))
	case reflect.Float64:
		return binary.LittleEndian.AppendUint64(key, math.Float64bits(v.Float()))
	case reflect.Slice:
		key = binary.AppendUvarint(key, uint64(v.Len()))
		for i := range v.Len() {
			key = appendKey(key, v.Index(i))
		}
		return key
	case reflect.Struct:
		for i := range v.NumField() {
			key = appendKey(key, v.Field(i))
		}
		return key
	}
	panic(fmt.Sprintf("a key cannot hold a %v", v.Type()))
}
