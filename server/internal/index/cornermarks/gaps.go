package cornermarks

// portableGaps returns the most by which a is over b for any landmark, and the most under. Either
// may be negative.
func portableGaps(a, b *costs) (over, under int32) {
	most, least := a[0]-b[0], a[0]-b[0]
	for i := 1; i < landmarks; i++ {
		most, least = max(most, a[i]-b[i]), min(least, a[i]-b[i])
	}
	return most, -least
}
