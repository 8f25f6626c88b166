//go:build amd64 && !purego

package sweep

import "golang.org/x/sys/cpu"

func lower(to, from, first, second []float64, half, tolerance float64, lanes uint64) (lowered uint64) {
	if cpu.X86.HasAVX {
		return vectorLower(&to[0], &from[0], &first[0], &second[0], half, tolerance, lanes)
	}
	return portableLower(to, from, first, second, half, tolerance, lanes)
}

//go:noescape
func vectorLower(to, from, first, second *float64, half, tolerance float64, lanes uint64) (lowered uint64)

// leftOut turns four bits into a vector with NaN for each that is unset.
var leftOut = func() (vectors [16][4]int64) {
	for lanes := range vectors {
		for lane := range 4 {
			vectors[lanes][lane] = int64(lanes>>lane&1) - 1
		}
	}
	return vectors
}()
