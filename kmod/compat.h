/* SPDX-License-Identifier: GPL-2.0-only */
/* What kmag needs of the kernel, and how kernels differ. Kbuild includes this in every C file. */
#ifndef KMAG_COMPAT_H
#define KMAG_COMPAT_H

#ifdef __ASSEMBLY__

/* Since Linux 6.2, the mitigation of Retbleed tracks the call depth in every function. */
#ifdef INCREMENT_CALL_DEPTH
#define KMAG_ENTER_TRAMPOLINE \
	ENDBR;                \
	CALL_DEPTH_ACCOUNT
#else
#define KMAG_ENTER_TRAMPOLINE ENDBR
#endif

/* The preempt count has 64 bits in Linux 7.3, and lies in pcpu_hot from 6.2 to 6.14. */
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
#if !defined(CONFIG_RELAY) || !defined(CONFIG_CGROUPS)
#error "kmag needs a kernel with CONFIG_RELAY and CONFIG_CGROUPS"
#endif
#ifndef KMAG_HAVE_FILTER_IPS
#error "kmag needs a kernel with ftrace_set_filter_ips(), such as Linux 6.1 or later"
#endif
#ifdef KMAG_LACKS_FREE_FILTER
#error "kmag needs a kernel that exports ftrace_free_filter(), such as Linux 6.1.9 or later"
#endif

/* Tracepoints whose prototypes differ between kernels. Linux 6.8 changed that of timer_start. */
#ifdef KMAG_HAVE_BUCKET_EXPIRY
#define KMAG_TIMER_START_PROTO(timer) struct timer_list *timer, unsigned long bucket_expiry
#else
#define KMAG_TIMER_START_PROTO(timer) \
	struct timer_list *timer, unsigned long expires, unsigned int timer_flags
#endif

/* Linux 6.12 changed the second argument of a kmsg_dumper. */
#ifdef KMAG_HAVE_DUMP_DETAIL
#define KMAG_KMSG_DUMP_PROTO(dumper) struct kmsg_dumper *dumper, struct kmsg_dump_detail *detail
#define KMAG_KMSG_DUMP_REASON (detail->reason)
#else
#define KMAG_KMSG_DUMP_PROTO(dumper) struct kmsg_dumper *dumper, enum kmsg_dump_reason reason
#define KMAG_KMSG_DUMP_REASON reason
#endif

/* hrtimer_start gained the argument was_armed, also in stable kernels. */
#ifdef KMAG_HAVE_WAS_ARMED
#define KMAG_HRTIMER_START_PROTO(timer) \
	struct hrtimer *timer, enum hrtimer_mode mode, bool was_armed
#else
#define KMAG_HRTIMER_START_PROTO(timer) struct hrtimer *timer, enum hrtimer_mode mode
#endif

/* Linux 6.11 added the receiving socket to kfree_skb, and a later one made it const. */
#if defined(KMAG_HAVE_CONST_RX_SK)
#define KMAG_KFREE_SKB_PROTO(reason) enum skb_drop_reason reason, const struct sock *rx_sk
#elif defined(KMAG_HAVE_RX_SK)
#define KMAG_KFREE_SKB_PROTO(reason) enum skb_drop_reason reason, struct sock *rx_sk
#else
#define KMAG_KFREE_SKB_PROTO(reason) enum skb_drop_reason reason
#endif

/* Linux 6.18 changed the type of task_newtask's clone_flags. */
#ifdef KMAG_HAVE_U64_CLONE_FLAGS
#define kmag_clone_flags_t u64
#else
#define kmag_clone_flags_t unsigned long
#endif

/*
 * Functions that only interrupts call, partly or wholly outside of their preempt count. Kernels
 * with CONFIG_HRTIMER_REARM_DEFERRED program the next timer interrupt on their way out of one.
 */
#ifdef CONFIG_HRTIMER_REARM_DEFERRED
#define KMAG_IRQ_FUNCTIONS "irq_enter_rcu,irq_exit_rcu,__hrtimer_rearm_deferred"
#else
#define KMAG_IRQ_FUNCTIONS "irq_enter_rcu,irq_exit_rcu"
#endif

/* Does the kernel get its interrupts through FRED (Flexible Return and Event Delivery)? */
#ifdef CONFIG_X86_FRED
#define kmag_has_fred() cpu_feature_enabled(X86_FEATURE_FRED)
#else
#define kmag_has_fred() false
#endif

/* A preemptible kernel calls this before an interrupt or an exception returns to kernel code. */
#define KMAG_RESCHED_CHECK "raw_irqentry_exit_cond_resched"

/* An interrupt calls each of these once on its way back to user mode, where the kernel has them. */
#define KMAG_RETURN_FUNCTIONS "exit_to_user_mode_prepare", "fpregs_assert_state_consistent"

/* From Linux 6.12, a task that has gone to sleep may stay on its run queue for a while. */
#ifdef KMAG_HAVE_SCHED_DELAYED
#define kmag_is_queued(task) (READ_ONCE((task)->on_rq) && !READ_ONCE((task)->se.sched_delayed))
#else
#define kmag_is_queued(task) READ_ONCE((task)->on_rq)
#endif

/* Linux 6.13 added hrtimer_setup(), and 6.15 removed hrtimer_init(). */
#ifndef KMAG_HAVE_HRTIMER_SETUP
#define hrtimer_setup(timer, callback, clock, mode) \
	do {                                        \
		hrtimer_init(timer, clock, mode);   \
		(timer)->function = callback;       \
	} while (0)
#endif

#if defined(CONFIG_X86_64)

#include <asm/fpu/api.h>

/* Exported functions for kmag_find_function(). */
#define KMAG_ARCH_LANDMARKS kernel_fpu_end

/* The lowest address of any code, and the alignment of instructions; see base/key.h. */
#define KMAG_TEXT_BASE 0xffffffff80000000UL
#define KMAG_INSN_ALIGN 1

/* A key holds the address after the hook's call, which is what a trampoline finds on the stack. */
#define KMAG_CALLEE_BIAS 5

/* Modules, BPF programs and trampolines lie above the kernel's image. */
static inline bool kmag_in_vmlinux(unsigned long addr)
{
	return addr >= __START_KERNEL_map && addr < MODULES_VADDR;
}

/* Added to an entry of mod->ftrace_callsites, gives an address that ftrace's filter accepts. */
#define KMAG_CALLSITE_SKEW 0

/* The prefix of the exception entry stubs' names, and the kretprobe trampoline's name. */
#define KMAG_FAULT_ENTRY "asm_exc_"
#define KMAG_KRETPROBE_HOOK "arch_rethook_trampoline"

/* What a breakpoint adds to preempt_count(): exc_int3() enters as an NMI does. */
#define KMAG_TRAP_COUNT (NMI_OFFSET + HARDIRQ_OFFSET)

#if !defined(CONFIG_UNWINDER_ORC) && !defined(CONFIG_UNWINDER_FRAME_POINTER)
#error "kmag needs a kernel with CONFIG_UNWINDER_ORC or CONFIG_UNWINDER_FRAME_POINTER"
#endif

/*
 * Linux 6.1 has no accessors for struct ftrace_regs, but it starts with a pt_regs in all
 * versions.
 */
#define kmag_regs(fregs) ((const struct pt_regs *)(fregs))
#define kmag_hooked_argument(fregs, nr) ((nr) ? kmag_regs(fregs)->si : kmag_regs(fregs)->di)

/*
 * The stack slot (see unwind/unwind.h) of a hooked call, and that of the current function's
 * call.
 */
#define kmag_hooked_slot(fregs) (kmag_regs(fregs)->sp)
#define KMAG_OWN_SLOT ((unsigned long)__builtin_frame_address(0) + sizeof(long))

/* A function's return address, from the registers at its entry. */
#define kmag_return_address(regs) READ_ONCE_NOCHECK(*(unsigned long *)kernel_stack_pointer(regs))

/* kmag_register_offset() gives the offset in struct pt_regs of DWARF register @nr. */
#define KMAG_NR_REGISTERS 16
#define KMAG_REG(name) offsetof(struct pt_regs, name)

static inline unsigned int kmag_register_offset(unsigned int nr)
{
	static const u8 offsets[KMAG_NR_REGISTERS] = {
		KMAG_REG(ax),  KMAG_REG(dx),  KMAG_REG(cx),  KMAG_REG(bx),
		KMAG_REG(si),  KMAG_REG(di),  KMAG_REG(bp),  KMAG_REG(sp),
		KMAG_REG(r8),  KMAG_REG(r9),  KMAG_REG(r10), KMAG_REG(r11),
		KMAG_REG(r12), KMAG_REG(r13), KMAG_REG(r14), KMAG_REG(r15),
	};

	return offsets[nr];
}

/* From Linux 6.2 to 6.14, the preempt count is a member of struct pcpu_hot. */
#ifdef KMAG_HAVE_PCPU_HOT
#define KMAG_PREEMPT_COUNT_OFFSET offsetof(struct pcpu_hot, preempt_count)
#else
#define KMAG_PREEMPT_COUNT_OFFSET 0
#endif

#elif defined(CONFIG_ARM64)

#if !defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) || !defined(CONFIG_VMAP_STACK)
#error "on arm64, kmag needs a kernel with CONFIG_DYNAMIC_FTRACE_WITH_ARGS (from Linux 6.2) and CONFIG_VMAP_STACK"
#endif

#include <kmag/format.h>
#include <linux/ftrace.h>
#include <linux/sizes.h>

#define KMAG_ARCH_LANDMARKS

/* Modules lie within 2 GiB of the kernel's image. BPF programs may lie anywhere. */
#define KMAG_TEXT_BASE ((unsigned long)KMAG_ANCHOR - SZ_4G)
#define KMAG_INSN_ALIGN 4
#define KMAG_CALLEE_BIAS 0

bool kmag_in_vmlinux(unsigned long addr);

/*
 * As in ftrace_call_adjust(): with CALL_OPS, skip the ops pointer that lies before the
 * function. Otherwise skip to the patched call.
 */
#define KMAG_CALLSITE_SKEW (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS) ? 8 : 4)

#define KMAG_FAULT_ENTRY "el1h_64_sync"
#define KMAG_KRETPROBE_HOOK "__kretprobe_trampoline"
#define KMAG_TRAP_COUNT 0

/* The accessors of struct ftrace_regs came later than the struct, which then became opaque. */
#ifdef HAVE_ARCH_FTRACE_REGS
#define kmag_regs(fregs) arch_ftrace_regs(fregs)
#else
#define kmag_regs(fregs) (fregs)
#endif
#define kmag_hooked_argument(fregs, nr) (kmag_regs(fregs)->regs[nr])

#define kmag_hooked_slot(fregs) (kmag_regs(fregs)->fp + sizeof(long))
#define KMAG_OWN_SLOT (*(unsigned long *)__builtin_frame_address(0) + sizeof(long))

#define kmag_return_address(state) ((state)->regs[30])

#define KMAG_NR_REGISTERS 32
#define kmag_register_offset(nr) ((nr) * sizeof(u64))

/* Linux 6.4 renamed ptrauth_strip_insn_pac(). */
#ifndef ptrauth_strip_kernel_insn_pac
#define ptrauth_strip_kernel_insn_pac ptrauth_strip_insn_pac
#endif

/*
 * Is the frame record (@fp, @lr) the one inside the pt_regs @saved? From Linux 6.13 such a
 * record has a type. Before, it holds copies of the saved registers.
 */
#ifdef FRAME_META_TYPE_PT_REGS
#define kmag_record_is_of(saved, fp, lr) \
	(!(fp) && !(lr) && (saved)->stackframe.type == FRAME_META_TYPE_PT_REGS)
#else
#define kmag_record_is_of(saved, fp, lr)                                                           \
	(READ_ONCE_NOCHECK((saved)->pc) == (lr) && READ_ONCE_NOCHECK((saved)->regs[29]) == (fp) && \
	 READ_ONCE_NOCHECK((saved)->sp) == (unsigned long)((saved) + 1))
#endif

#else
#error "kmag needs an x86-64 or an arm64 kernel"
#endif

/* Without kretprobes no probe registers, so the handler that uses this never runs. */
#ifndef CONFIG_KRETPROBES
#define get_kretprobe(instance) ((struct kretprobe *)NULL)
#endif

/* From Linux 6.7, return hooks come from an objpool. */
#include <linux/kprobes.h>
#ifdef OBJPOOL_NR_OBJECT_MAX
#define KMAG_HAVE_OBJPOOL 1
#else
#define KMAG_HAVE_OBJPOOL 0
#endif

/*
 * The kernel pauses function_graph around calls that never return, such as those into deep idle
 * on arm64. A return hook is unsafe there too.
 */
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
#define kmag_returns_are_unsafe() atomic_read(&current->tracing_graph_pause)
#else
#define kmag_returns_are_unsafe() false
#endif

/*
 * trace/fprobe.c needs an fprobe that has data for each call, and whose memory does not grow with
 * the number of functions. On older kernels, kretprobes are used. Up to Linux 6.13 an fprobe has
 * an ftrace_ops and a pool of return hooks; since then, all share one user of function_graph.
 */
#ifdef CONFIG_FPROBE
#include <linux/fprobe.h>
#endif
#if defined(CONFIG_FPROBE) && KMAG_HAVE_OBJPOOL
#define KMAG_HAVE_FPROBE 1
#else
#define KMAG_HAVE_FPROBE 0
#endif
#if KMAG_HAVE_FPROBE && defined(MAX_FPROBE_DATA_SIZE)
#define KMAG_FPROBE_ON_FGRAPH 1
#else
#define KMAG_FPROBE_ON_FGRAPH 0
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

#endif /* __ASSEMBLY__ */
#endif
