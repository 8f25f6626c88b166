package wording

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNumbersAtTheEdges(t *testing.T) {
	for number, want := range map[float64]string{
		math.Copysign(0, -1): "0", -3: "-3", 0.30000000000000004: "0.3", -1.5: "-1.5", math.Inf(1): "inf", 9.99999999996: "10",
		999999999.96: "1000000000", 1234567890.4: "1234567890", 12345678901.5: "12345678901.5", 1 << 53: "9007199254740992",
	} {
		if got := Number(number); got != want {
			t.Errorf("%v reads %s, not %s", number, got, want)
		}
	}
}

func TestFractionsRoundAsStrconvDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		tie := (float64(1e9+rng.Int64N(9e9)) + 0.5) / math.Pow10(1+rng.IntN(11))
		for _, number := range []float64{tie, math.Nextafter(tie, 0), tie * rng.Float64(), math.Round(tie*100) / 100} {
			if got, want := string(AppendNumber([]byte("0,"), number)), "0,"+strconv.FormatFloat(number, 'g', 10, 64); got != want {
				t.Fatalf("%v reads %s, not %s", number, got, want)
			}
		}
	}
}
