//go:build !purego && linux && !android

#include "textflag.h"

TEXT ·call(SB), NOSPLIT|NOFRAME, $0-16
	MOVD entry+0(FP), R17
	MOVD block+8(FP), R16
	JMP (R17)

// Both loops step by 16 bytes, which no cache line is shorter than.
#define LINE 16
#define INNER_SHAREABLE $11

TEXT ·synchronize(SB), NOSPLIT|NOFRAME, $0-24
	MOVD code_base+0(FP), R1
	MOVD code_len+8(FP), R2
	ADD R1, R2
	MOVD R1, R0

clean:
	DC CVAU, R0
	ADD $LINE, R0
	CMP R2, R0
	BLO clean
	DSB INNER_SHAREABLE
	MOVD R1, R0

invalidate:
	WORD $0xd50b7520 // ic ivau, x0
	ADD $LINE, R0
	CMP R2, R0
	BLO invalidate
	DSB INNER_SHAREABLE
	ISB $15
	RET
