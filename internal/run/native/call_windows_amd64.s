//go:build !purego

#include "textflag.h"

// The code is called and not jumped to, so that blameCall can know it by its return address.
TEXT ·call(SB), NOSPLIT, $0-16
	MOVQ entry+0(FP), AX
	MOVQ block+8(FP), R15
	CALL AX
	RET

// Functions are aligned to this, and call is shorter.
#define CALL_BYTES 32

// Offsets in EXCEPTION_POINTERS, EXCEPTION_RECORD and CONTEXT, and the codes of memory faults.
#define RECORD 0
#define CONTEXT 8
#define CODE 0
#define RSP 0x98
#define RIP 0xF8
#define ACCESS_VIOLATION $0xC0000005
#define IN_PAGE_ERROR $0xC0000006

// blameCall is a vectored exception handler, which Windows calls with EXCEPTION_POINTERS in CX. After a
// memory fault in native code it returns from that code, in the context that the next handler will see.
TEXT blameCall<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ RECORD(CX), AX
	MOVQ CONTEXT(CX), CX
	CMPL CODE(AX), ACCESS_VIOLATION
	JEQ fault
	CMPL CODE(AX), IN_PAGE_ERROR
	JNE next

fault:
	// In Go's own code, the top of the stack may be left over from an earlier call.
	LEAQ runtime·text(SB), AX
	CMPQ RIP(CX), AX
	JCS foreign
	LEAQ runtime·etext(SB), AX
	CMPQ RIP(CX), AX
	JLS next

foreign:
	MOVQ RSP(CX), AX
	MOVQ (AX), DX // the return address, if the code is ours
	LEAQ ·call(SB), AX
	MOVQ DX, R8
	SUBQ AX, R8
	CMPQ R8, $CALL_BYTES
	JCC next
	MOVQ DX, RIP(CX)
	ADDQ $8, RSP(CX)

next:
	XORL AX, AX // EXCEPTION_CONTINUE_SEARCH
	RET

TEXT ·faultHandler(SB), NOSPLIT, $0-8
	LEAQ blameCall<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
