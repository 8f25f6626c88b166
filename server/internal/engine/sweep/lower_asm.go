//go:build amd64 && !purego

package sweep

import "golang.org/x/sys/cpu"

var hasAVX = cpu.X86.HasAVX //nolint:unused // the assembly reads it

//go:noescape
func lower(to, from, first, second *float64, half, tolerance float64, lanes uint64) (lowered uint64)

// leftOut turns four bits into a vector with NaN for each that is unset.
var leftOut = func() (vectors [16][4]int64) { //nolint:unused // the assembly reads it
	for lanes := range vectors {
		for lane := range 4 {
			vectors[lanes][lane] = int64(lanes>>lane&1) - 1
		}
	}
	return vectors
}()
