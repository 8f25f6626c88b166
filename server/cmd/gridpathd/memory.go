package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
)

// tuneCollector fits Go's garbage collector to the budget, until the function
// that it returns is called. GOMEMLIMIT and GOGC win if they are set.
func tuneCollector(budget int64) (done func()) {
	if os.Getenv("GOMEMLIMIT") == "" {
		// The budget counts live data. The rest is for garbage, stacks and connections.
		debug.SetMemoryLimit(budget + budget/4 + 64<<20)
	}
	// With a few megabytes live, the collector would run every few hundred calls.
	// The ballast spaces it out, and is never touched, so it takes no real memory.
	var ballast []byte
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 16<<20)
	}
	return func() { runtime.KeepAlive(ballast) }
}

// byteSize is a flag value such as 512MiB, 2GB or 1.5Gi.
type byteSize int64

var byteUnits = map[string]float64{
	"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12,
	"ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30, "ti": 1 << 40,
}

func (b *byteSize) Set(text string) error {
	text = strings.TrimSuffix(strings.ToLower(text), "b")
	digits := strings.TrimRight(text, "kmgti")
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	size := number * byteUnits[text[len(digits):]]
	if plausible := size >= 1 && size <= 1<<60; err != nil || !plausible {
		return errors.New("want a size such as 512MiB or 4GiB")
	}
	*b = byteSize(size)
	return nil
}

func (b *byteSize) String() string { return fmt.Sprintf("%dMiB", *b>>20) }
func (b *byteSize) Type() string   { return "SIZE" }
