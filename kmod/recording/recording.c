// SPDX-License-Identifier: GPL-2.0-only
/* The life of a recording: create, prepare, attach, start, stop, reset and destroy. */
#include <linux/slab.h>

#include "base/ftrace-failure.h"
#include "base/lockdown.h"
#include "chains/handoff-probes.h"
#include "count/active-table.h"
#include "flight/console.h"
#include "flight/triggers.h"
#include "recording/cpu-hotplug.h"
#include "recording/livepatch-scan.h"
#include "recording/recording.h"
#include "scope/softirq.h"
#include "scope/wakeups.h"
#include "scope/workqueue.h"
#include "times/sampler.h"
#include "times/task-times.h"
#include "trace/tracer-setup.h"

LIST_HEAD(kmag_recordings);
bool kmag_power_changing;

struct kmag_recording *kmag_recording_create(void)
{
	struct kmag_recording *rec = kvzalloc(sizeof(*rec), GFP_KERNEL);

	if (!rec)
		return NULL;
	if (kmag_counts_init(&rec->counts)) {
		kvfree(rec);
		return NULL;
	}
	rec->config.entries = KMAG_ENTRIES_DEFAULT;
	kmag_engine_init(&rec->engine, &rec->config);
	kmag_scope_init(&rec->scope, &rec->counts);
	INIT_LIST_HEAD(&rec->list);
	return rec;
}

/* Under kmag_lock, and after kmag_recording_stop_stream() if there is a stream. */
void kmag_recording_destroy(struct kmag_recording *rec)
{
	if (!rec)
		return;

	kmag_recording_stop(rec);
	if (rec->tracer)
		kmag_tracer_shut_down(rec->tracer);
	kmag_recording_detach(rec);
	kmag_engine_unregister(&rec->engine);
	kmag_scope_destroy(&rec->scope);
	kmag_stream_destroy(rec->stream);
	list_del(&rec->list);

	/* Leak the rest if a hook or a probe that could not be removed may still reach it. */
	if (rec->engine.stuck || (rec->tracer && rec->tracer->stuck))
		return;
	kmag_tracer_destroy(rec->tracer);
	kmag_engine_destroy(&rec->engine);
	kmag_flight_destroy(rec->flight);
	kmag_times_destroy(rec->times);
	kmag_chains_destroy(rec->chains);
	kmag_counts_destroy(&rec->counts);
	kfree(rec->config.until);
	kfree(rec->config.under);
	kvfree(rec);
}

/* Build the ftrace filter, and let the module notifier keep it up to date from here on. */
int kmag_recording_prepare(struct kmag_recording *rec)
{
	int err;

	lockdep_assert_held(&kmag_lock);

	kmag_counts_choose_cpus(&rec->counts);
	err = kmag_check_ftrace() ?: kmag_filter_apply(&rec->engine.filter, &rec->engine.ops);
	if (!err)
		list_add(&rec->list, &kmag_recordings);
	return err;
}

/*
 * Pin the module and return true if ftrace has shut down while @rec is hooked. Finding that out
 * early makes rmmod fail; finding it out in the module's exit makes rmmod hang.
 */
bool kmag_recording_check_hook(struct kmag_recording *rec)
{
	lockdep_assert_held(&kmag_lock);

	if (!(rec->attached || rec->engine.registered) || !kmag_ftrace_is_dead())
		return false;
	kmag_engine_pin(&rec->engine);
	return true;
}

/*
 * Patching every function takes seconds. So if the paused recording of the module parameters
 * has a registered engine that would serve @rec, count through that one: a callback finds its
 * table in kmag_active_table, whichever ops called it. The device's recording cannot outlive
 * that engine, since an open device holds the module. Any other engine is unregistered first.
 */
static int kmag_register(struct kmag_recording *rec)
{
	struct kmag_recording *other;

	list_for_each_entry(other, &kmag_recordings, list) {
		if (other->engine.registered &&
		    (other == rec || kmag_engines_are_alike(&rec->engine, &other->engine)))
			return kmag_engine_fit_tables(&rec->engine);
		kmag_engine_unregister(&other->engine);
	}
	return kmag_engine_register(&rec->engine);
}

static int kmag_attach_tracepoints(struct kmag_recording *rec)
{
	int err = kmag_scope_attach(&rec->scope, &rec->tracepoints);

	if (!err && rec->scope.followed)
		err = kmag_scope_attach_workqueue(&rec->scope, &rec->tracepoints);
	if (!err && rec->scope.softirqs)
		err = kmag_scope_attach_softirqs(&rec->scope, &rec->tracepoints);
	if (!err && (rec->chains || rec->scope.followed))
		err = kmag_scope_attach_wakeups(&rec->scope, &rec->tracepoints);
	if (!err && rec->chains)
		err = kmag_handoffs_attach(&rec->tracepoints, rec->chains, !rec->scope.softirqs);
	return err;
}

/* Some engine is registered. Samples in its trampoline are overhead. */
static int kmag_attach_sampler(struct kmag_recording *rec)
{
	struct kmag_recording *other;

	list_for_each_entry(other, &kmag_recordings, list)
		if (other->engine.registered)
			rec->times->trampoline =
				(struct kmag_range){ other->engine.ops.trampoline,
						     other->engine.ops.trampoline_size };
	return kmag_sampler_attach(rec->times, kmag_scope_is_whole_system(&rec->scope),
				   rec->scope.contexts);
}

static int kmag_attach_flight(struct kmag_recording *rec)
{
	return kmag_triggers_attach(rec->flight, rec->config.until, &rec->tracepoints) ?:
		       kmag_console_attach(rec->flight);
}

static void kmag_detach_flight(struct kmag_recording *rec)
{
	kmag_console_detach(rec->flight);
	if (kmag_triggers_detach(rec->flight))
		kmag_engine_pin(&rec->engine);
}

/* Allocate the tables, attach the tracepoints and hook the functions. Nothing counts yet. */
int kmag_recording_attach(struct kmag_recording *rec)
{
	int err;

	lockdep_assert_held(&kmag_lock);

	err = kmag_check_ftrace();
	if (!err && rec->engine.filter.emptied)
		err = kmag_filter_apply(&rec->engine.filter, &rec->engine.ops);
	err = err ?: kmag_cpus_attach(rec);
	/* The probe of task switches reads what the triggers allocate. */
	if (!err && rec->flight)
		err = kmag_attach_flight(rec);
	err = err ?: kmag_attach_tracepoints(rec) ?: kmag_register(rec);
	if (!err && rec->times)
		err = kmag_attach_sampler(rec);
	rec->attached = !err;
	if (err)
		kmag_recording_detach(rec);
	return err;
}

/* Undo kmag_recording_attach(), but keep the tables and the hook. Counting must have stopped. */
void kmag_recording_detach(struct kmag_recording *rec)
{
	kmag_tracepoints_detach(&rec->tracepoints);
	if (rec->flight)
		kmag_detach_flight(rec);
	if (rec->times && kmag_sampler_detach(rec->times))
		kmag_engine_pin(&rec->engine);
	kmag_recording_check_hook(rec);
	if (rec->attached)
		kmag_livepatch_update(NULL);
	rec->attached = false;
	kmag_cpus_detach(rec);
}

static void kmag_start_counting(struct kmag_recording *rec)
{
	kmag_stopwatch_start(&rec->stopwatch);
	if (rec->chains)
		kmag_chains_restart(rec->chains);
	if (rec->times)
		kmag_times_start(rec->times, kmag_power_changing);
	if (rec->flight)
		kmag_flight_start(rec->flight, kmag_power_changing);
	kmag_scope_set_enabled(&rec->scope, true);
	if (rec->times)
		kmag_scope_time_blocked(&rec->scope);
}

/* Counting starts only after hooking, because patching the kernel makes many calls. */
int kmag_recording_start(struct kmag_recording *rec)
{
	int err;

	lockdep_assert_held(&kmag_lock);

	err = kmag_check_lockdown();
	if (!err && !rec->attached)
		err = kmag_recording_attach(rec);
	if (err || rec->stopwatch.running)
		return err;
	err = kmag_livepatch_update(rec);
	if (!err)
		kmag_start_counting(rec);
	return err;
}

/* The functions stay hooked, since patching is slow. On return no count changes any more. */
void kmag_recording_stop(struct kmag_recording *rec)
{
	u64 stopped_ns = 0;

	lockdep_assert_held(&kmag_lock);

	if (!rec->stopwatch.running)
		return;
	if (rec->flight)
		kmag_flight_stop(rec->flight);
	if (rec->times)
		stopped_ns = kmag_times_stop(rec->times);
	kmag_scope_set_enabled(&rec->scope, false);
	kmag_stopwatch_stop(&rec->stopwatch);
	kmag_hook_sync();
	if (rec->times)
		kmag_times_settle(rec->times, stopped_ns);
}

/* Turn the rings of a running flight recording off, so that they can be read, or on again. */
void kmag_recording_pause_rings(struct kmag_recording *rec, bool paused)
{
	lockdep_assert_held(&kmag_lock);

	if (!rec->flight || !rec->stopwatch.running)
		return;
	if (paused) {
		kmag_flight_stop(rec->flight);
		kmag_hook_sync();
	} else {
		kmag_flight_start(rec->flight, kmag_power_changing);
		kmag_scope_set_enabled(&rec->scope, true);
	}
}

/* Set the counts and the duration to zero. A recording that was counting goes on. */
void kmag_recording_reset(struct kmag_recording *rec)
{
	bool was_counting = rec->stopwatch.running;

	kmag_recording_stop(rec);
	kmag_counts_clear(&rec->counts);
	if (rec->flight)
		kmag_flight_clear(rec->flight);
	if (rec->chains)
		kmag_chains_clear(rec->chains);
	if (rec->times)
		kmag_times_clear(rec->times);
	kmag_stopwatch_reset(&rec->stopwatch);
	if (was_counting)
		kmag_start_counting(rec);
}

/* Create the stream of intervals, and keep the calls of its thread out of the scope. */
int kmag_recording_add_stream(struct kmag_recording *rec)
{
	struct kmag_stream *stream = kmag_stream_create(&rec->counts, rec->chains, &rec->stopwatch,
							rec->config.interval_ns);

	if (IS_ERR(stream))
		return PTR_ERR(stream);
	rec->stream = stream;
	WRITE_ONCE(rec->scope.helper, kmag_stream_task(stream));
	return 0;
}

/* The caller must not hold kmag_lock. */
void kmag_recording_stop_stream(struct kmag_recording *rec)
{
	kmag_stream_stop(rec->stream);
	WRITE_ONCE(rec->scope.helper, NULL);
}
