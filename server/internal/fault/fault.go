// Package fault builds the errors that name a field of the input.
package fault

import (
	"errors"
	"fmt"
	"strconv"
)

// An Error is a fault in the input.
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
// the way out, so that a valid input pays nothing for them.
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

// Element returns the path of an entry in a list.
func Element(list string, index int) string { return list + "[" + strconv.Itoa(index) + "]" }

// Quote makes a caller's text short, and safe to show in a log or a terminal.
func Quote(text string) string {
	const shown = 24
	if clipped := fmt.Sprintf("%.*s", shown, text); len(clipped) < len(text) {
		return strconv.Quote(clipped) + "..."
	}
	return strconv.Quote(text)
}

// UnknownEnum returns the fault of a value that its type does not define.
func UnknownEnum[E ~int32 | ~int](field string, value E) error {
	return Invalid(field, "%d is not one of the enum's values", int(value))
}

// Range returns a fault unless a value is from 0 to a limit.
func Range(field string, value, limit float64) error {
	if value >= 0 && value <= limit {
		return nil
	}
	return Invalid(field, "is %v, but must be from 0 to %v", value, limit)
}
