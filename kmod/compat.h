/* SPDX-License-Identifier: GPL-2.0-only */
/* Included ahead of every file: what the kernel must have, and what older ones lack. */
#ifndef KMAG_COMPAT_H
#define KMAG_COMPAT_H

#ifdef __ASSEMBLY__

/* Linux 6.2 began to count calls against Retbleed. */
#ifdef INCREMENT_CALL_DEPTH
#define KMAG_ENTER_TRAMPOLINE \
	ENDBR;                \
	CALL_DEPTH_ACCOUNT
#else
#define KMAG_ENTER_TRAMPOLINE ENDBR
#endif

/* The preempt count has 64 bits in Linux 7.3. */
#ifdef CONFIG_HAS_SEPARATE_PREEMPT_RESCHED_BITS
#define KMAG_PREEMPT_DEC decq
#else
#define KMAG_PREEMPT_DEC decl
#endif
#if PREEMPT_COUNT_OFFSET
#define KMAG_PREEMPT_COUNT pcpu_hot
#else
#define KMAG_PREEMPT_COUNT __preempt_count
#endif

#else

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>

#ifndef CONFIG_DYNAMIC_FTRACE
#error "kmag needs a kernel with CONFIG_FUNCTION_TRACER and CONFIG_DYNAMIC_FTRACE"
#endif
#ifndef CONFIG_DEBUG_FS
#error "kmag needs a kernel with CONFIG_DEBUG_FS"
#endif
#ifndef CONFIG_X86_64
#error "kmag needs an x86-64 kernel"
#endif

#if !defined(CONFIG_RELAY) || !defined(CONFIG_CGROUPS)
#error "kmag needs a kernel with CONFIG_RELAY and CONFIG_CGROUPS"
#endif

/* Where the unwinder found the address that it is at. */
#if defined(CONFIG_UNWINDER_ORC)
#define kmag_unwind_slot(state) \
	((state)->regs ? (unsigned long)&(state)->regs->ip : (state)->sp - sizeof(long))
#elif defined(CONFIG_UNWINDER_FRAME_POINTER)
#define kmag_unwind_slot(state) \
	((unsigned long)((state)->regs ? &(state)->regs->ip : (state)->bp + 1))
#else
#error "kmag needs a kernel with CONFIG_UNWINDER_ORC or CONFIG_UNWINDER_FRAME_POINTER"
#endif

/* Linux 6.1 has no accessors for struct ftrace_regs, which starts with these in all versions. */
#define kmag_regs(fregs) ((const struct pt_regs *)(fregs))

/* Where struct pt_regs has the registers that DWARF numbers 0, 1, 2... */
#define KMAG_REG(name) offsetof(struct pt_regs, name)
#define KMAG_DWARF_REGISTERS                                                                \
	KMAG_REG(ax), KMAG_REG(dx), KMAG_REG(cx), KMAG_REG(bx), KMAG_REG(si), KMAG_REG(di), \
		KMAG_REG(bp), KMAG_REG(sp), KMAG_REG(r8), KMAG_REG(r9), KMAG_REG(r10),      \
		KMAG_REG(r11), KMAG_REG(r12), KMAG_REG(r13), KMAG_REG(r14), KMAG_REG(r15)

/* On entry to a function. */
#define kmag_return_address(regs) READ_ONCE_NOCHECK(*(unsigned long *)kernel_stack_pointer(regs))

/* What a breakpoint adds to preempt_count(): exc_int3() enters as an NMI does. */
#define KMAG_TRAP_COUNT (NMI_OFFSET + HARDIRQ_OFFSET)

/* Without kprobes nothing registers, so no handler runs. */
#ifndef CONFIG_KRETPROBES
#define get_kretprobe(instance) ((struct kretprobe *)NULL)
#endif

/*
 * The fprobe that fprobe.c is written for has data for each call, and a pool of return
 * hooks (objpool.h). Before and after that one, kretprobes do its work.
 */
#ifdef CONFIG_FPROBE
#include <linux/fprobe.h>
#endif
#if defined(CONFIG_FPROBE) && defined(OBJPOOL_NR_OBJECT_MAX) && !defined(MAX_FPROBE_DATA_SIZE)
#define KMAG_HAVE_FPROBE 1
#else
#define KMAG_HAVE_FPROBE 0
#endif

/* Linux 6.4 replaced struct module_layout with struct module_memory. */
#ifdef for_each_mod_mem_type
#define kmag_text_base(mod, init) ((mod)->mem[(init) ? MOD_INIT_TEXT : MOD_TEXT].base)
#define kmag_text_size(mod, init) ((mod)->mem[(init) ? MOD_INIT_TEXT : MOD_TEXT].size)
#else
#define kmag_text_base(mod, init) ((init) ? (mod)->init_layout.base : (mod)->core_layout.base)
#define kmag_text_size(mod, init) \
	((init) ? (mod)->init_layout.text_size : (mod)->core_layout.text_size)
#endif

/* From Linux 6.2 to 6.14, the preempt count is in a struct. */
#ifdef KMAG_HAVE_PCPU_HOT
#define KMAG_PREEMPT_COUNT_OFFSET offsetof(struct pcpu_hot, preempt_count)
#else
#define KMAG_PREEMPT_COUNT_OFFSET 0
#endif

#endif /* __ASSEMBLY__ */
#endif
