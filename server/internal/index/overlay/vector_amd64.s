//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// RAISE takes a term into account for the four nodes at an offset in the chunk.
#define RAISE(offset, ahead, behind) \
	VMULPD offset(AX), Y8, Y11 \
	VSUBPD Y10, Y11, Y12       \
	VSUBPD Y11, Y9, Y13        \
	VMAXPD Y12, ahead, ahead   \
	VMAXPD Y13, behind, behind

#define STORE(offset, ahead, behind) \
	VMULPD  Y8, ahead, ahead   \
	VMULPD  Y8, behind, behind \
	VMOVUPD ahead, offset(AX)  \
	VMOVUPD behind, offset(BX)

// func vectorEnvelope(terms []term, tick float64, toGoal, fromStart *chunk)
TEXT ·vectorEnvelope(SB), NOSPLIT, $0-48
	MOVQ   terms_base+0(FP), SI
	MOVQ   terms_len+8(FP), CX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	VXORPD Y4, Y4, Y4
	VXORPD Y5, Y5, Y5
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7
	JMP    more

next:
	MOVQ         term_ticks(SI), AX
	VBROADCASTSD term_sign(SI), Y8
	VBROADCASTSD term_start(SI), Y9
	VBROADCASTSD term_goal(SI), Y10
	RAISE(0, Y0, Y4)
	RAISE(32, Y1, Y5)
	RAISE(64, Y2, Y6)
	RAISE(96, Y3, Y7)
	ADDQ         $term__size, SI

more:
	SUBQ $1, CX
	JGE  next

	VBROADCASTSD tick+24(FP), Y8
	MOVQ         toGoal+32(FP), AX
	MOVQ         fromStart+40(FP), BX
	STORE(0, Y0, Y4)
	STORE(32, Y1, Y5)
	STORE(64, Y2, Y6)
	STORE(96, Y3, Y7)
	VZEROUPPER
	RET
