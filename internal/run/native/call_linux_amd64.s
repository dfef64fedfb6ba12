//go:build !purego && !android

#include "textflag.h"

TEXT ·call(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ entry+0(FP), AX
	MOVQ block+8(FP), R15
	JMP AX
