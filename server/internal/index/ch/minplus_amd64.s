//go:build !purego

#include "textflag.h"

// func minPlus(line, chunks []chunk, places []int32, extra float64)
TEXT ·minPlus(SB), NOSPLIT, $0-80
	CMPB ·hasAVX(SB), $0
	JNE  vectors
	JMP  ·portableMinPlus(SB)

vectors:
	MOVQ         line_base+0(FP), DI
	MOVQ         chunks_base+24(FP), SI
	MOVQ         places_base+48(FP), BX
	MOVQ         places_len+56(FP), CX
	VBROADCASTSD extra+72(FP), Y0
	JMP          more

next:
	MOVL    (BX), AX
	SHLQ    $6, AX
	ADDQ    DI, AX
	VADDPD  (SI), Y0, Y1
	VADDPD  32(SI), Y0, Y2
	VMINPD  (AX), Y1, Y1
	VMINPD  32(AX), Y2, Y2
	VMOVUPD Y1, (AX)
	VMOVUPD Y2, 32(AX)
	ADDQ    $4, BX
	ADDQ    $64, SI

more:
	SUBQ $1, CX
	JGE  next

	VZEROUPPER
	RET
