//go:build amd64 && !purego

package cornermarks

import "golang.org/x/sys/cpu"

func gaps(a, b *costs) (over, under int32) {
	if cpu.X86.HasAVX2 {
		return vectorGaps(a, b)
	}
	return portableGaps(a, b)
}

//go:noescape
func vectorGaps(a, b *costs) (over, under int32)
