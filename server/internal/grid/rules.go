package grid

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
)

// Rules price the moves over a grid. A new field reaches [Rules.Key] by itself, but
// must be given a trait: see [Traits].
type Rules struct {
	Moves    []Move
	StepCost float64
	// Terrain lists the values that do not have their usual weight.
	Terrain []Terrain
	Turns   Turns
	Body    Body
}

// A Terrain gives a value a weight, or +Inf for a wall.
type Terrain struct {
	Value  byte
	Weight float64
}

// DefaultRules returns orthogonal moves with free turns.
func DefaultRules() Rules {
	return Rules{Moves: Orthogonal(), StepCost: 1, Turns: Turns{MaxAngle: 180}}
}

// usualWeight makes 0 a wall, and any other value its own weight.
func usualWeight(value byte) float64 {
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

	r.Terrain = slices.DeleteFunc(slices.Clone(r.Terrain), func(t Terrain) bool { return t.Weight == usualWeight(t.Value) })
	for i, t := range r.Terrain {
		r.Terrain[i].Weight = math.Abs(t.Weight)
	}
	slices.SortFunc(r.Terrain, func(a, b Terrain) int { return cmp.Compare(a.Value, b.Value) })

	r.StepCost, r.Turns.Cost, r.Turns.CostPer90 = math.Abs(r.StepCost), math.Abs(r.Turns.Cost), math.Abs(r.Turns.CostPer90)
	r.Body = r.Body.normal()
	return r
}

// Key returns a string that two Rules share only if they mean the same.
func (r Rules) Key() string {
	r = r.normal()
	return string(appendKey(make([]byte, 0, 256), reflect.ValueOf(&r).Elem()))
}

func appendKey(key []byte, v reflect.Value) []byte {
	switch v.Kind() {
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
