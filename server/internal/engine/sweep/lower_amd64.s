//go:build !purego

#include "textflag.h"

// func lower(to, from, first, second *float64, half, tolerance float64, lanes uint64) (lowered uint64)
TEXT ·lower(SB), NOSPLIT, $0-64
	CMPB ·hasAVX(SB), $0
	JNE  vectors
	JMP  ·portableLower(SB)

vectors:
	MOVQ         to+0(FP), DI
	MOVQ         from+8(FP), SI
	MOVQ         first+16(FP), DX
	MOVQ         second+24(FP), R10
	VBROADCASTSD half+32(FP), Y0
	VBROADCASTSD tolerance+40(FP), Y5
	MOVQ         lanes+48(FP), BX
	LEAQ         ·leftOut(SB), R8
	XORQ         R9, R9
	BSFQ         BX, CX
	ANDQ         $-4, CX
	SHRQ         CX, BX
	VMOVUPD      (SI)(CX*8), Y4

next:
	VMOVUPD   (DX)(CX*8), Y1
	VADDPD    (R10)(CX*8), Y1, Y1
	VMULPD    Y0, Y1, Y1           // the price
	VMULPD    Y5, Y1, Y3
	MOVQ      BX, AX
	ANDQ      $15, AX
	SHLQ      $5, AX
	VORPD     (R8)(AX*1), Y3, Y3
	VADDPD    Y4, Y1, Y1           // the cost
	VADDPD    Y1, Y3, Y3
	VMOVUPD   (DI)(CX*8), Y2
	VCMPPD    $1, Y2, Y3, Y3       // less, which NaN never is
	VBLENDVPD Y3, Y1, Y2, Y1

	// Where to and from overlap, a load after the store would stall.
	VMOVUPD   32(SI)(CX*8), Y4
	VMOVUPD   Y1, (DI)(CX*8)
	VMOVMSKPD Y3, AX
	SHLQ      CX, AX
	ORQ       AX, R9
	ADDQ      $4, CX
	SHRQ      $4, BX
	JNZ       next

	MOVQ R9, lowered+56(FP)
	VZEROUPPER
	RET
