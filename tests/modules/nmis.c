// SPDX-License-Identifier: GPL-2.0-only
/* Known calls from NMIs, on x86-64. */
#include <asm/apic.h>
#include <asm/nmi.h>
#include <linux/hw_breakpoint.h>
#include <linux/stacktrace.h>

#include "fixture.h"

static void on_breakpoint(struct perf_event *event, struct perf_sample_data *data,
			  struct pt_regs *regs)
{
	unsigned long returns[24];
	unsigned int nr = stack_trace_save(returns, ARRAY_SIZE(returns), 0);

	fix_hit();
	atomic_inc(&counters.nmis);
	while (nr--)
		if (returns[nr] == (unsigned long)event->overflow_handler_context)
			atomic_inc(&counters.unwound);
}

/*
 * "calls" once for each byte of a range of code, with a hardware breakpoint there.
 * The kernel handles those as NMIs, so one arrives at every instruction in turn.
 */
int run_breakpoints(const struct fixture_args *args)
{
	struct perf_event_attr attr;
	struct perf_event *event;
	int before;

	hw_breakpoint_init(&attr);
	attr.bp_type = HW_BREAKPOINT_X;
	attr.bp_len = sizeof(long);
	for (attr.bp_addr = args->start; attr.bp_addr < args->start + args->size; attr.bp_addr++) {
		before = atomic_read(&counters.nmis);
		event = perf_event_create_kernel_counter(&attr, -1, current, on_breakpoint,
							 (void *)_RET_IP_);
		if (IS_ERR(event))
			return PTR_ERR(event);
		run_calls(args);
		perf_event_release_kernel(event);
		if (atomic_read(&counters.nmis) != before)
			atomic_inc(&counters.inside);
	}
	return 0;
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	fix_hit();
	atomic_inc(&counters.nmis);
	return NMI_HANDLED;
}

/* Send COUNT real NMIs, one at a time, to the CPU that START names. */
int run_nmis(const struct fixture_args *args)
{
	int err = register_nmi_handler(NMI_LOCAL, on_nmi, 0, KBUILD_MODNAME), before;
	unsigned long i;

	if (err)
		return err;
	for (i = 0; i < args->count; i++) {
		before = atomic_read(&counters.nmis);
		apic->send_IPI_mask(cpumask_of(args->start), NMI_VECTOR);
		while (atomic_read(&counters.nmis) == before)
			cond_resched();
	}
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	return 0;
}
