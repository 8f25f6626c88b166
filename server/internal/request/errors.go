package request

import (
	"errors"
	"fmt"
	"strconv"
)

// An Error is a fault in a request.
type Error struct {
	// Field is a path such as "rules.moves[2]", or empty for the whole message.
	Field string
	// Problem says what to change.
	Problem string
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Problem
	}
	return e.Field + ": " + e.Problem
}

// Invalid returns an [*Error].
func Invalid(field, format string, args ...any) error {
	return &Error{Field: field, Problem: fmt.Sprintf(format, args...)}
}

// Within puts a parent's name before the path of an [*Error]. Paths are built on
// the way out, so that a valid request pays nothing for them.
func Within(parent string, err error) error {
	fault, ok := errors.AsType[*Error](err)
	switch {
	case !ok:
		return err
	case fault.Field == "":
		return &Error{Field: parent, Problem: fault.Problem}
	}
	return &Error{Field: parent + "." + fault.Field, Problem: fault.Problem}
}

// InBand says which message of an upload an [*Error] is in, if not the first.
func InBand(index int, err error) error {
	if fault, ok := errors.AsType[*Error](err); ok && index > 0 {
		return Invalid(fault.Field, "%s (in message %d of the upload)", fault.Problem, index+1)
	}
	return err
}

func element(list string, index int) string { return list + "[" + strconv.Itoa(index) + "]" }

// quote makes a caller's text short, and safe to show in a log or a terminal.
func quote(text string) string {
	const shown = 24
	if clipped := fmt.Sprintf("%.*s", shown, text); len(clipped) < len(text) {
		return strconv.Quote(clipped) + "..."
	}
	return strconv.Quote(text)
}

func unknownEnum[E ~int32](field string, value E) error {
	return Invalid(field, "%d is not one of the enum's values", int32(value))
}

func checkRange(field string, value, limit float64) error {
	if value >= 0 && value <= limit {
		return nil
	}
	return Invalid(field, "is %v, but must be from 0 to %v", value, limit)
}
