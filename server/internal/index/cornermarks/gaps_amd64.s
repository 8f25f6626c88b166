//go:build !purego

#include "textflag.h"

// FOLD leaves the best of a vector's eight numbers in the first.
#define FOLD(BEST, whole, low) \
	VEXTRACTI128 $1, whole, X0  \
	BEST         X0, low, low   \
	VPSHUFD      $0x4e, low, X0 \
	BEST         X0, low, low   \
	VPSHUFD      $0xb1, low, X0 \
	BEST         X0, low, low

// func vectorGaps(a, b *costs) (over, under int32)
TEXT ·vectorGaps(SB), NOSPLIT, $0-24
	MOVQ    a+0(FP), AX
	MOVQ    b+8(FP), BX
	VMOVDQU (AX), Y0
	VMOVDQU 32(AX), Y1
	VPSUBD  (BX), Y0, Y0
	VPSUBD  32(BX), Y1, Y1
	VPMAXSD Y0, Y1, Y2
	VPMINSD Y0, Y1, Y3
	FOLD(VPMAXSD, Y2, X2)
	FOLD(VPMINSD, Y3, X3)
	VMOVD   X2, AX
	VMOVD   X3, BX
	NEGL    BX
	MOVL    AX, over+16(FP)
	MOVL    BX, under+20(FP)
	VZEROUPPER
	RET
