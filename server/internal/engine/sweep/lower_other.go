//go:build !amd64 || purego

package sweep

func lower(to, from, first, second *float64, half, tolerance float64, lanes uint64) (lowered uint64) {
	return portableLower(to, from, first, second, half, tolerance, lanes)
}
