package wording

import (
	"math"
	"strconv"
)

// digits is how many the API vouches for.
const digits = 10

// Number writes whole numbers in full, and others to ten digits, so three steps of 0.1 read 0.3.
func Number(number float64) string {
	var room [24]byte
	return string(AppendNumber(room[:0], number))
}

// AppendNumber adds what [Number] writes.
func AppendNumber(b []byte, number float64) []byte {
	switch size := math.Abs(number); {
	case math.IsInf(number, 1):
		return append(b, "inf"...)
	case size >= 1e10:
		return strconv.AppendFloat(b, number, 'f', -1, 64)
	case number == math.Trunc(number):
		return strconv.AppendInt(b, int64(number), 10)
	case 1 < number && number < 1e9:
		// A field has millions of these, and strconv is quicker with whole numbers.
		decimals := digits - 1
		for bound := 10.0; bound <= number; bound *= 10 {
			decimals--
		}
		scaled := number * math.Pow10(decimals)
		// Near a tie, the product's own rounding could tip it.
		if whole := math.RoundToEven(scaled); math.Abs(scaled-whole) < 0.499 {
			return appendScaled(b, int64(whole), decimals)
		}
	}
	return strconv.AppendFloat(b, number, 'g', digits, 64)
}

// appendScaled adds whole / 10^decimals, which is at least 1, with no zeros after its last decimal.
func appendScaled(b []byte, whole int64, decimals int) []byte {
	for decimals > 0 && whole%10 == 0 {
		whole, decimals = whole/10, decimals-1
	}
	if b = strconv.AppendInt(b, whole, 10); decimals == 0 {
		return b
	}
	point := len(b) - decimals
	b = append(b[:point+1], b[point:]...)
	b[point] = '.'
	return b
}
