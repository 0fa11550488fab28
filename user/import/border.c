// SPDX-License-Identifier: GPL-2.0-only
#include "import/border.h"
#include "input/scan.h"

/* What a frame's name says about its stack. */
enum landmark {
	NO_LANDMARK,
	/* The outermost kernel frame, unless it interrupted the kernel or has a wrapper. */
	KERNEL_ENTRY,
	LAST_KERNEL_FRAME,
	IDLE_LOOP, /* its stack has no user frames */
	FIRST_USER_FRAME,
	USER_ROOT,
};

/* The patterns are for scan(), and so match the start of a name. */
static const struct {
	const char *pattern;
	enum landmark landmark;
} landmarks[] = {
	/* x86 */
	{ "entry_SYS", LAST_KERNEL_FRAME },
	{ "entry_INT80", LAST_KERNEL_FRAME },
	{ "asm_int80_emulation$", LAST_KERNEL_FRAME },
	{ "asm_exc_", KERNEL_ENTRY },
	{ "asm_sysvec_", KERNEL_ENTRY },
	{ "asm_%a_interrupt$", KERNEL_ENTRY },
	{ "asm_fred_entrypoint_", KERNEL_ENTRY },
	{ "do_syscall_64$", KERNEL_ENTRY },
	/* x86 before Linux 5.8 */
	{ "return_from_SYSCALL_64$", LAST_KERNEL_FRAME },
	{ "tracesys", KERNEL_ENTRY },
	{ "page_fault$", KERNEL_ENTRY },
	{ "async_page_fault$", KERNEL_ENTRY },
	{ "apic_timer_interrupt$", KERNEL_ENTRY },
	{ "reschedule_interrupt$", KERNEL_ENTRY },
	{ "retint_", KERNEL_ENTRY },
	/* arm64, arm */
	{ "el0t_%d_", KERNEL_ENTRY },
	{ "el0_", KERNEL_ENTRY },
	{ "work_pending$", KERNEL_ENTRY },
	{ "ret_fast_syscall$", KERNEL_ENTRY },
	{ "__irq_usr$", KERNEL_ENTRY },
	{ "__dabt_usr$", KERNEL_ENTRY },
	/* powerpc, s390 */
	{ "system_call", KERNEL_ENTRY },
	{ "data_access_common", KERNEL_ENTRY },
	{ "instruction_access_common", KERNEL_ENTRY },
	{ "decrementer_common", KERNEL_ENTRY },
	{ "hardware_interrupt_common", KERNEL_ENTRY },
	{ "interrupt_return", KERNEL_ENTRY },
	{ "start_kernel_thread$", KERNEL_ENTRY },
	{ "pgm_check_handler$", KERNEL_ENTRY },
	{ "ext_int_handler$", KERNEL_ENTRY },
	{ "io_int_handler$", KERNEL_ENTRY },
	/* RISC-V, LoongArch, MIPS */
	{ "handle_exception$", KERNEL_ENTRY },
	{ "_new_vmalloc_restore_context", KERNEL_ENTRY },
	{ "handle_syscall$", KERNEL_ENTRY },
	{ "syscall_common$", KERNEL_ENTRY },
	/* any architecture: ret_from_fork, ret_from_exception, ret_from_intr... */
	{ "ret_from_", KERNEL_ENTRY },
	{ "kthread$", KERNEL_ENTRY },
	{ "do_idle$", IDLE_LOOP },
	{ "cpu_startup_entry$", IDLE_LOOP },
	/* libbpf-tools prints these to standard error, so they may turn up amid other frames */
	{ MISSED_STACK "Kernel", KERNEL_ENTRY },
	{ MISSED_STACK "User", FIRST_USER_FRAME },
	/* C libraries and Go */
	{ "main$", USER_ROOT },
	{ "_start$", USER_ROOT },
	{ "__libc_start_", USER_ROOT },
	{ "start_thread$", USER_ROOT },
	{ "runtime.", USER_ROOT },
	/* the idle task's name, which a folded stack has in place of a frame */
	{ "swapper$", USER_ROOT },
};

static enum landmark landmark_of(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(landmarks); i++)
		if (*name == *landmarks[i].pattern && scan(name, landmarks[i].pattern, NULL))
			return landmarks[i].landmark;
	return strstr(name, "::") ? USER_ROOT : NO_LANDMARK;
}

/* Does the function @name lie at the outer end of kernel stacks? */
bool is_kernel_entry(const char *name)
{
	enum landmark landmark = landmark_of(name);

	return landmark == KERNEL_ENTRY || landmark == LAST_KERNEL_FRAME || landmark == IDLE_LOOP;
}

static bool is_placed(const struct named_frame *frame)
{
	return frame->side != FRAME_UNPLACED && frame->side != FRAME_LIKELY_USER;
}

/* Returns the index after the outermost frame that is known to be the kernel's, or @from. */
static u32 find_border(const frame_list *frames, u32 from, u32 to)
{
	u32 border = from;
	bool is_idle = false;

	for (u32 i = from; i < to; i++) {
		const struct named_frame *frame = &frames->at[i];
		enum landmark landmark = is_placed(frame) ? NO_LANDMARK : landmark_of(frame->name);

		if (landmark == LAST_KERNEL_FRAME)
			return i + 1;
		if (landmark == FIRST_USER_FRAME)
			border = i;
		is_idle |= landmark == IDLE_LOOP;
		if (frame->side == FRAME_KERNEL || landmark == KERNEL_ENTRY ||
		    (is_idle && landmark != USER_ROOT))
			border = i + 1;
	}
	return border;
}

static bool has_user_frame(const frame_list *frames, u32 from, u32 to)
{
	for (u32 i = from; i < to; i++) {
		const struct named_frame *frame = &frames->at[i];

		if (frame->side == FRAME_USER || frame->side == FRAME_LIKELY_USER ||
		    (frame->side == FRAME_UNPLACED && landmark_of(frame->name) == USER_ROOT))
			return true;
	}
	return false;
}

/* Puts on @side the frames whose own text did not show their side. */
void frames_place(frame_list *frames, u32 from, u32 to, enum frame_side side)
{
	for (u32 i = from; i < to; i++)
		if (!is_placed(&frames->at[i]))
			frames->at[i].side = side;
}

/* Places a run of kernel frames and then user frames. Without any hint, they stay unplaced. */
void frames_split(frame_list *frames, u32 from, u32 to)
{
	u32 border = find_border(frames, from, to);

	frames_place(frames, from, border, FRAME_KERNEL);
	if (border > from || has_user_frame(frames, from, to))
		frames_place(frames, border, to, FRAME_USER);
}

/* For frames that are all on one side: returns that side, or FRAME_UNPLACED. */
enum frame_side frames_side(const frame_list *frames, u32 from, u32 to)
{
	if (find_border(frames, from, to) > from)
		return FRAME_KERNEL;
	return has_user_frame(frames, from, to) ? FRAME_USER : FRAME_UNPLACED;
}
