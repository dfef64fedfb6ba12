//go:build (amd64 || arm64) && !purego

#include "textflag.h"

TEXT ·Fence(SB), NOSPLIT, $0
#ifdef GOARCH_amd64
	SFENCE
#endif
	RET
