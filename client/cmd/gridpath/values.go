package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/internal/wording"
)

// enumFlag is a flag that takes an enum's names, so that it keeps up with the API.
type enumFlag[E wording.Enum] struct{ target *E }

func (f enumFlag[E]) Type() string { return "name" }

func (f enumFlag[E]) String() string {
	if *f.target == 0 {
		return ""
	}
	return wording.EnumName(*f.target)
}

// Set takes "a-star", "astar" and the API's own "ALGORITHM_A_STAR" alike.
func (f enumFlag[E]) Set(text string) error {
	plain := strings.NewReplacer("-", "", "_", "")
	for _, value := range enumValues[E]() {
		if strings.EqualFold(plain.Replace(text), plain.Replace(wording.EnumName(value))) || text == value.String() {
			*f.target = value
			return nil
		}
	}
	return errors.New("use " + enumChoices[E]())
}

// enumValues leaves out the first, which is "unspecified".
func enumValues[E wording.Enum]() []E {
	var values []E
	all := E(0).Descriptor().Values()
	for i := 1; i < all.Len(); i++ {
		values = append(values, E(all.Get(i).Number()))
	}
	return values
}

func enumChoices[E wording.Enum]() string {
	var names []string
	for _, value := range enumValues[E]() {
		names = append(names, wording.EnumName(value))
	}
	return strings.Join(names, "|")
}

// optionalFloat is a flag for a field where 0 differs from unset.
type optionalFloat struct{ target **float64 }

func (f optionalFloat) Type() string { return "float" }

func (f optionalFloat) String() string {
	if *f.target == nil {
		return ""
	}
	return wording.Number(**f.target)
}

func (f optionalFloat) Set(text string) error {
	number, err := notation.ParseNumber(text)
	*f.target = &number
	return err
}

// optionalInt is a flag that can override a number in a file with 0.
type optionalInt struct{ target **int32 }

func (f optionalInt) Type() string { return "int" }

func (f optionalInt) String() string {
	if *f.target == nil {
		return ""
	}
	return strconv.Itoa(int(**f.target))
}

func (f optionalInt) Set(text string) error {
	number, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return fmt.Errorf("%q is not a whole number", text)
	}
	*f.target = new(int32(number))
	return nil
}
