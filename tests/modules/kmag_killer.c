// SPDX-License-Identifier: GPL-2.0-only
/* Loading this shuts ftrace down for good: at once, or when it next patches a certain function. */
#include <linux/module.h>

#include <asm/ibt.h>
#include <asm/nops.h>
#include <asm/text-patching.h>

static unsigned long address;
module_param(address, ulong, 0);
MODULE_PARM_DESC(address, "That of ftrace_kill(), or with function, of text_poke()");

static unsigned long function;
module_param(function, ulong, 0);
MODULE_PARM_DESC(function, "A hooked function, whose hook is overwritten behind ftrace's back");

static int __init killer_init(void)
{
	static const u8 nop[] = { BYTES_NOP5 };
	typeof(text_poke) *poke = (void *)address;
	u8 *hook = (u8 *)function;

	if (!address)
		return -EINVAL;
	if (!function) {
		((void (*)(void))address)();
		return 0;
	}
	hook += *hook == CALL_INSN_OPCODE ? 0 : ENDBR_INSN_SIZE;
	if (*hook != CALL_INSN_OPCODE)
		return -ENOENT;
	poke(hook, nop, sizeof(nop));
	return 0;
}

module_init(killer_init);

MODULE_DESCRIPTION("Shuts ftrace down, for kmag's tests");
MODULE_LICENSE("GPL");
