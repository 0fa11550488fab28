// SPDX-License-Identifier: GPL-2.0-only
#include <linux/completion.h>

#include "base/mutex.h"
#include "symbols/module-map.h"
#include "trace/module-hold.h"
#include "trace/retention.h"

/* A recorder that has been stopped must not keep the machine from loading modules. */
#define KMAG_HOLD_JIFFIES (30 * HZ)

/* This lies on the stack of the task that waits. */
struct kmag_hold {
	struct kmag_tracer *tracer; /* NULL once it is released */
	struct task_struct *task;
	const struct module *mod;
	bool is_coming;
	struct completion released;
};

static bool kmag_has_points_in(const struct kmag_tracer *tracer, struct kmag_range text)
{
	const struct kmag_batch *batch;
	const struct kmag_point *point;

	kmag_for_each_point(point, batch, tracer)
		if (point->state == KMAG_POINT_ATTACHED && kmag_range_has(text, point->function))
			return true;
	return false;
}

static bool kmag_wants_hold(const struct kmag_tracer *tracer, const struct module *mod,
			    unsigned long state)
{
	if (!tracer->holds_modules || tracer->hold_expired || !tracer->stopwatch->running ||
	    tracer->paused || tracer->hold)
		return false;
	return state == MODULE_STATE_COMING ||
	       kmag_has_points_in(tracer, kmag_module_text(mod, true)) ||
	       (state == MODULE_STATE_GOING &&
		kmag_has_points_in(tracer, kmag_module_text(mod, false)));
}

/* This drops kmag_lock while it waits, so @tracer may be gone when it returns. */
void kmag_hold_module(struct kmag_tracer *tracer, struct module *mod, unsigned long state)
{
	struct kmag_hold hold = { tracer, current, mod, state == MODULE_STATE_COMING,
				  COMPLETION_INITIALIZER_ONSTACK(hold.released) };

	lockdep_assert_held(&kmag_lock);

	if (!kmag_wants_hold(tracer, mod, state))
		return;
	if (!hold.is_coming)
		kmag_retention_spill_current(tracer);
	WRITE_ONCE(tracer->hold, &hold);
	mutex_unlock(&kmag_lock);
	/* Not killable, since the recorder's RELEASE would then be taken for the next module. */
	wait_for_completion_timeout(&hold.released, KMAG_HOLD_JIFFIES);
	mutex_lock(&kmag_lock);
	if (hold.tracer) {
		WRITE_ONCE(tracer->hold, NULL);
		tracer->hold_expired = true;
	}
}

bool kmag_holds_coming(const struct kmag_tracer *tracer, const struct module *mod)
{
	return tracer->hold && tracer->hold->is_coming && tracer->hold->mod == mod;
}

int kmag_hold_describe(struct kmag_tracer *tracer, struct kmag_held_module *held)
{
	const struct kmag_hold *hold = tracer->hold;

	if (!hold)
		return -ENOENT;
	*held = (struct kmag_held_module){ .pid = task_pid_vnr(hold->task),
					   .is_coming = hold->is_coming };
	strscpy(held->name, hold->mod->name, sizeof(held->name));
	return 0;
}

int kmag_hold_release(struct kmag_tracer *tracer)
{
	struct kmag_hold *hold = tracer->hold;

	lockdep_assert_held(&kmag_lock);

	if (!hold)
		return -ENOENT;
	WRITE_ONCE(tracer->hold, NULL);
	hold->tracer = NULL;
	complete(&hold->released);
	return 0;
}
