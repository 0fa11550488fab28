/* SPDX-License-Identifier: GPL-2.0-only */
/* The assembly half of kernel.h. A trampoline is entered by a jump, and returns by one. */
#define ENDBR
#define RET			jmp native_next
#define PER_CPU_VAR(variable)	%gs:(variable)(%rip)
#define SYM_FUNC_START(name)	.globl name; .p2align 4; name:
#define SYM_FUNC_END(name)	.type name, @function; .size name, . - name
#define STACK_FRAME_NON_STANDARD_FP(name)

	.section .note.GNU-stack, "", @progbits
