//go:build !amd64 || purego

package cornermarks

func gaps(a, b *costs) (over, under int32) { return portableGaps(a, b) }
