// Package wirejson writes the API's messages as proto3 JSON, straight from protobuf's wire format.
//
// The text is protojson's with EmitDefaultValues, so that row 0 has a "row", and no spaces.
// protojson reflects on every field of every cell, which takes many times as long as the
// search that found them.
package wirejson

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// Append adds a message to b. Its fields may be held still encoded, as unknown ones. Those are
// not merged: of a field that is no list, the last value stands.
func Append(b []byte, message proto.Message) ([]byte, error) {
	wire, err := proto.Marshal(message)
	if err != nil {
		return nil, err
	}
	const usualGrowth = 3
	e := encoder{text: slices.Grow(b, usualGrowth*len(wire))}
	err = e.message(planOf(message.ProtoReflect().Type()), wire)
	return e.text, err
}

type encoder struct {
	text []byte
	// spans is a stack, with an entry for each field of each message that is open.
	spans []span
}

// A span runs from a field's first tag to the end of its last value, which starts at last.
type span struct{ first, last, end int }

func (e *encoder) message(p *plan, wire []byte) error {
	if p.special != nil {
		return p.special(e, wire)
	}
	base := len(e.spans)
	e.spans = append(e.spans, make([]span, len(p.fields))...)
	spans := e.spans[base:]
	if err := p.locate(spans, wire); err != nil {
		return err
	}
	before := byte('{')
	for i, s := range spans {
		f := &p.fields[i]
		if s.end == 0 && f.hasPresence {
			continue
		}
		e.text, before = append(append(e.text, before), f.key...), ','
		var err error
		switch {
		case s.end == 0:
			e.text = append(e.text, f.zero...)
		case f.isList:
			err = e.list(f, wire[s.first:s.end])
		default:
			_, err = e.value(f, wire[s.last:s.end])
		}
		if err != nil {
			return err
		}
	}
	if before == '{' {
		e.text = append(e.text, before)
	}
	e.text, e.spans = append(e.text, '}'), e.spans[:base]
	return nil
}

// locate finds each field, as the wire may have them in any order.
func (p *plan) locate(spans []span, wire []byte) error {
	for at := 0; at < len(wire); {
		number, wireType, start, end := nextField(wire[at:])
		if end < 0 {
			return protowire.ParseError(end)
		}
		if i := p.indexOf(number, wireType); i >= 0 {
			if spans[i].end == 0 {
				spans[i].first = at
			}
			spans[i].last, spans[i].end = at+start, at+end
		}
		at += end
	}
	return nil
}

// nextField returns where the first field's value starts and ends. A negative end is protowire's error.
func nextField(wire []byte) (number protowire.Number, wireType protowire.Type, start, end int) {
	number, wireType, start = protowire.ConsumeTag(wire)
	if start < 0 {
		return 0, 0, 0, start
	}
	length := protowire.ConsumeFieldValue(number, wireType, wire[start:])
	if length < 0 {
		return 0, 0, 0, length
	}
	return number, wireType, start, start + length
}

// list takes fields that locate has found to be whole, among which may be others.
func (e *encoder) list(f *field, wire []byte) error {
	e.text = append(e.text, '[')
	opened := len(e.text)
	for len(wire) > 0 {
		number, wireType, start, end := nextField(wire)
		values := wire[start:end]
		if wire = wire[end:]; number != f.number || !f.takes(wireType) {
			continue
		}
		if wireType != f.wireType {
			values, _ = protowire.ConsumeBytes(values)
		}
		for len(values) > 0 {
			if len(e.text) > opened {
				e.text = append(e.text, ',')
			}
			length, err := e.value(f, values)
			if err != nil {
				return err
			}
			values = values[length:]
		}
	}
	e.text = append(e.text, ']')
	return nil
}
