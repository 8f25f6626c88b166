//go:build !purego

#include "go_asm.h"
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

// func descend(least *chunk, costs []chunk, slots []int32, arcs []arc)
TEXT ·descend(SB), NOSPLIT, $0-80
	CMPB ·hasAVX(SB), $0
	JNE  vectors
	JMP  ·portableDescend(SB)

vectors:
	MOVQ         costs_base+8(FP), SI
	MOVQ         slots_base+32(FP), DX
	MOVQ         arcs_base+56(FP), BX
	MOVQ         arcs_len+64(FP), CX
	VBROADCASTSD ·emptyChunk(SB), Y3
	VMOVAPD      Y3, Y4
	JMP          more

next:
	MOVL         arc_other(BX), AX
	MOVL         (DX)(AX*4), AX
	SHLQ         $6, AX
	VBROADCASTSD arc_cost(BX), Y0
	VADDPD       (SI)(AX*1), Y0, Y1
	VADDPD       32(SI)(AX*1), Y0, Y2
	VMINPD       Y1, Y3, Y3
	VMINPD       Y2, Y4, Y4
	ADDQ         $arc__size, BX

more:
	SUBQ $1, CX
	JGE  next

	MOVQ    least+0(FP), DI
	VMOVUPD Y3, (DI)
	VMOVUPD Y4, 32(DI)
	VZEROUPPER
	RET
