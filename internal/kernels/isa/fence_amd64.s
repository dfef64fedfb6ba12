//go:build !purego

#include "textflag.h"

TEXT ·Fence(SB), NOSPLIT, $0
	SFENCE
	RET
