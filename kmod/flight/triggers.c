// SPDX-License-Identifier: GPL-2.0-only
/*
 * The triggers of a flight recording.
 *
 * A report of a warning or an oops makes more calls than a small ring holds. So the rings freeze in
 * hooks on the functions that begin such a report, and not in the notifiers that follow it.
 */
#include <asm/syscall.h>
#include <linux/compat.h>
#include <linux/err.h>
#include <linux/vmalloc.h>
#include <trace/events/error_report.h>
#include <trace/events/syscalls.h>

#include "base/ptrset.h"
#include "base/tracepoints.h"
#include "chains/task-switch.h"
#include "flight/triggers.h"

/* When each task's system call began. A task joins at its first, and leaves when it dies. */
struct kmag_syscall_starts {
	struct kmag_ptrset tasks;
	u64 ns[KMAG_PTRSET_SLOTS]; /* by the task's index; 0 outside a system call */
};

bool kmag_triggers_are_valid(const struct kmag_flight_setup *setup)
{
	unsigned int i;

	if (setup->nr_triggers > (setup->entries ? KMAG_TRIGGERS_MAX : 0))
		return false;
	for (i = 0; i < setup->nr_triggers; i++)
		if (setup->triggers[i].kind > KMAG_TRIGGER_WARNING ||
		    setup->triggers[i].kind == KMAG_TRIGGER_CALL)
			return false;
	return true;
}

static bool kmag_has_trigger(const struct kmag_flight_setup *setup, enum kmag_trigger_kind kind)
{
	unsigned int i;

	for (i = 0; i < setup->nr_triggers; i++)
		if (setup->triggers[i].kind == kind)
			return true;
	return false;
}

static void kmag_on_sys_enter(void *data, struct pt_regs *regs, long nr)
{
	struct kmag_flight *flight = data;
	struct kmag_syscall_starts *starts = flight->starts;
	int index;

	preempt_disable_notrace();
	if (raw_cpu_ptr(flight->cpus)->counts) {
		index = kmag_ptrset_index(&starts->tasks, current);
		if (index < 0 && kmag_ptrset_add(&starts->tasks, current))
			index = kmag_ptrset_index(&starts->tasks, current);
		if (index >= 0)
			starts->ns[index] = kmag_clock_now(&flight->clock);
	}
	preempt_enable_notrace();
}

/* Returns when @task's system call began, or 0, and forgets that. */
static u64 kmag_take_start(struct kmag_syscall_starts *starts, const struct task_struct *task)
{
	int index = starts ? kmag_ptrset_index(&starts->tasks, task) : -1;
	u64 ns = index < 0 ? 0 : starts->ns[index];

	if (ns)
		starts->ns[index] = 0;
	return ns;
}

void kmag_triggers_forget_task(struct kmag_flight *flight, const struct task_struct *task)
{
	if (!flight->starts)
		return;
	kmag_take_start(flight->starts, task);
	kmag_ptrset_remove(&flight->starts->tasks, task);
}

/* The tracepoint fires before a signal's handling turns a code for a restart into EINTR. */
static bool kmag_fails_with(long result, long error)
{
	if (result == -ERESTARTSYS || result == -ERESTARTNOHAND || result == -ERESTART_RESTARTBLOCK)
		return error == EINTR || result == -error;
	return result == -error;
}

static void kmag_mark_return(struct kmag_flight_cpu *own, long result)
{
	u32 value = min_t(unsigned long, result + MAX_ERRNO, KMAG_LARGE_RESULT);

	kmag_get_comm(&own->owner.comm, current);
	kmag_ring_add(own->ring, kmag_entry_what(KMAG_STEP_RETURN, value));
	own->quiet_at = kmag_ring_position(own->ring);
}

/* The system calls of a 32-bit task have other numbers, and match only triggers for any. */
static noinline void kmag_check_syscall(struct kmag_flight *flight, struct pt_regs *regs,
					long result, u64 start_ns, bool is_marked)
{
	int nr = in_compat_syscall() ? KMAG_ANY_SYSCALL : syscall_get_nr(current, regs);
	u64 took_ns = start_ns ? kmag_time_between(start_ns, kmag_clock_now(&flight->clock)) : 0;
	unsigned int i;

	for (i = 0; i < flight->setup->nr_triggers; i++) {
		const struct kmag_trigger *trigger = &flight->setup->triggers[i];
		bool is_slow = trigger->kind == KMAG_TRIGGER_SLOW && took_ns > trigger->value;
		bool fails = trigger->kind == KMAG_TRIGGER_ERRNO &&
			     kmag_fails_with(result, trigger->value);

		if (!(is_slow || fails) ||
		    (trigger->syscall != KMAG_ANY_SYSCALL && trigger->syscall != nr))
			continue;
		/* The task's last return in the ring must be the trigger's. */
		if (!is_marked)
			kmag_mark_return(raw_cpu_ptr(flight->cpus), result);
		kmag_flight_freeze(flight, &(struct kmag_cause){ trigger->kind, KMAG_ROOT, nr,
								 is_slow ? took_ns : -result });
	}
}

/* The task may have left the scope or the recorded CPUs, but its start must be forgotten. */
static void kmag_on_sys_exit(void *data, struct pt_regs *regs, long result)
{
	struct kmag_flight *flight = data;
	struct kmag_flight_cpu *own;
	u64 start_ns;

	preempt_disable_notrace();
	own = raw_cpu_ptr(flight->cpus);
	start_ns = kmag_take_start(flight->starts, current);
	if (own->counts && kmag_ring_is_on(own->ring)) {
		bool is_busy = !kmag_ring_is_quiet(own);

		if (is_busy)
			kmag_mark_return(own, result);
		/* sigreturn has no number by now, and its result is a register of the task's. */
		if (flight->setup->nr_triggers && syscall_get_nr(current, regs) >= 0)
			kmag_check_syscall(flight, regs, result, start_ns, is_busy);
	}
	preempt_enable_notrace();
}

/* Only an oops or a panic freezes the rings of a recording that is paused. */
static void kmag_freeze_at(struct kmag_flight *flight, enum kmag_trigger_kind kind, u32 node,
			   const char *text)
{
	struct kmag_cause cause = { kind, node, KMAG_ANY_SYSCALL };

	if (kind != KMAG_TRIGGER_OOPS && !READ_ONCE(flight->running))
		return;
	strscpy(cause.text, text, sizeof(cause.text));
	kmag_flight_freeze(flight, &cause);
}

static void kmag_on_watched_call(struct kmag_watch *watch, u32 node, const char *unchained)
{
	kmag_freeze_at(container_of(watch, struct kmag_flight, watch), KMAG_TRIGGER_CALL, node,
		       unchained);
}

static void kmag_freeze_in_hook(struct kmag_flight *flight, enum kmag_trigger_kind kind,
				struct ftrace_regs *regs, const char *text)
{
	preempt_disable_notrace();
	kmag_freeze_at(flight, kind, kmag_chain_running_in(kmag_hooked_slot(regs)), text);
	preempt_enable_notrace();
}

/* __warn(file, line, ...) begins the report of every WARN(). */
static void kmag_on_warn(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			 struct ftrace_regs *regs)
{
	const char *file = (const char *)kmag_hooked_argument(regs, 0);
	char text[sizeof_field(struct kmag_cause, text)];

	snprintf(text, sizeof(text), "WARN at %s:%d", file ?: "?",
		 (int)kmag_hooked_argument(regs, 1));
	kmag_freeze_in_hook(container_of(ops, struct kmag_flight, warn_hook.ops),
			    KMAG_TRIGGER_WARNING, regs, text);
}

/* check_panic_on_warn(origin) ends the report of every sanitizer, whose own code has no hooks. */
static void kmag_on_report(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			   struct ftrace_regs *regs)
{
	kmag_freeze_in_hook(container_of(ops, struct kmag_flight, report_hook.ops),
			    KMAG_TRIGGER_WARNING, regs,
			    (const char *)kmag_hooked_argument(regs, 0));
}

/* With kasan_multi_shot, a report of KASAN ends without check_panic_on_warn(). */
static void kmag_on_report_end(void *flight, enum error_detector detector, unsigned long id)
{
	preempt_disable_notrace();
	if (detector == ERROR_DETECTOR_KASAN)
		kmag_freeze_at(flight, KMAG_TRIGGER_WARNING, kmag_chain_running_in(KMAG_OWN_SLOT),
			       "KASAN");
	preempt_enable_notrace();
}

/* The notifiers of console.c add the message, and tell a panic from an oops. */
static void kmag_on_death(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			  struct ftrace_regs *regs)
{
	kmag_freeze_in_hook(container_of(ops, struct kmag_flight, death_hook.ops),
			    KMAG_TRIGGER_OOPS, regs, "");
}

static int kmag_hook_warnings(struct kmag_flight *flight, struct kmag_tracepoints *set)
{
	int err = kmag_named_hook_register(&flight->warn_hook, "__warn", kmag_on_warn);

	if (!err && !flight->warn_hook.registered) {
		pr_err("this kernel has no hook on __warn(), so no warning can end a recording\n");
		return -EOPNOTSUPP;
	}
	if (!err && IS_ENABLED(CONFIG_KASAN))
		err = kmag_tracepoint_attach(set, error_report_end, kmag_on_report_end, flight);
	return err   ?:
		       kmag_named_hook_register(&flight->report_hook, "check_panic_on_warn",
						kmag_on_report);
}

/*
 * A call of a function that matches @globs is a trigger too. After an error, the caller detaches
 * @set and then calls kmag_triggers_detach(), as it does at the end.
 */
int kmag_triggers_attach(struct kmag_flight *flight, const char *globs,
			 struct kmag_tracepoints *set)
{
	/* In kernels that have vpanic(), an NMI calls that and not panic(). */
	const char *deaths = kmag_find_function("vpanic").size ? "oops_enter,vpanic" :
								 "oops_enter,panic";
	int err = 0;

	flight->watch = (struct kmag_watch){ globs, kmag_on_watched_call };
	flight->chains->watch = globs ? &flight->watch : NULL;
	if (kmag_has_trigger(flight->setup, KMAG_TRIGGER_SLOW)) {
		flight->starts = vzalloc(sizeof(*flight->starts));
		if (!flight->starts)
			return -ENOMEM;
		err = kmag_tracepoint_attach(set, sys_enter, kmag_on_sys_enter, flight);
	}
	if (!err && kmag_has_trigger(flight->setup, KMAG_TRIGGER_WARNING))
		err = kmag_hook_warnings(flight, set);
	err = err ?: kmag_tracepoint_attach(set, sys_exit, kmag_on_sys_exit, flight);
	return err ?: kmag_named_hook_register(&flight->death_hook, deaths, kmag_on_death);
}

/* After an error a hook is left, and @flight must not be freed. */
int kmag_triggers_detach(struct kmag_flight *flight)
{
	int err = kmag_named_hook_unregister(&flight->warn_hook);

	err = kmag_named_hook_unregister(&flight->report_hook) ?: err;
	vfree(flight->starts);
	flight->starts = NULL;
	return kmag_named_hook_unregister(&flight->death_hook) ?: err;
}
