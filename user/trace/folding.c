// SPDX-License-Identifier: GPL-2.0-only
#include "graph/importance.h"
#include "model/errno-results.h"
#include "trace/folding.h"
#include "util/intern.h"

#define NOTABLE_NS NSEC_PER_MSEC

/*
 * Pictures tell these from their many callers, but a short trace has too few calls for that:
 * references, credentials and ids, the hooks of security modules, time stamps and statistics.
 */
static const char *const common_names[] = {
	"dput",
	"*mntput*",
	"mntget",
	"path_get",
	"path_put",
	"fdget*",
	"*fput",
	"iput",
	"putname",
	"*legitimize_*",
	"mnt_*_write*",
	"*_creds",
	"*inode_permission",
	"generic_permission",
	"current_time",
	"inode_set_ctime*",
	"*_iversion",
	"i*_nlink",
	"*brelse",
};

static const char *const common_files[] = {
	"security/*",
	"kernel/user_namespace.c",
	"fs/mnt_idmapping.c",
	"kernel/capability.c",
	"kernel/jump_label.c",
	"kernel/time/timekeeping.c",
	"drivers/char/random.c",
};

/* The calls that watching system calls causes in a flight recording. */
static const char *const flight_names[] = {
	"syscall_trace_e*",
	"trace_syscall_e*",
	"syscall_exit_*",
	"fpregs_assert_state_consistent",
};

/*
 * Every sleep of a flight recording lies beneath the scheduler, and a warning is printed before it
 * freezes the rings. So however long these take, they show only the way to a mark.
 */
static const char *const opaque_names[] = {
	"schedule", "*preempt_schedule*", "*cond_resched*", "_printk", "vprintk*",
};

struct degree {
	u32 callers, callees;
};

/* Returns for each point how many others were seen to call it, and to be called by it. */
static struct degree *find_degrees(const struct trace *trace)
{
	struct degree *degrees = xcalloc(trace->points.nr, sizeof(*degrees));
	__cleanup(keymap_free) struct keymap pairs = {};

	vec_for_each(call, &trace->calls) {
		u32 caller = call_caller(trace, call), nr = pairs.keys.nr;

		if (caller == NONE)
			continue;
		caller = trace->calls.at[caller].point;
		if (keymap_add(&pairs, KEY(caller, call->point)) == nr) {
			degrees[caller].callees++;
			degrees[call->point].callers++;
		}
	}
	return degrees;
}

/* A function that the user has named is no helper. */
static bool *find_helpers(const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__autofree struct degree *degrees = find_degrees(trace);
	bool *helpers = xcalloc(trace->points.nr, sizeof(*helpers));

	for (u32 i = 0; i < trace->points.nr; i++) {
		const struct point *point = &trace->points.at[i];
		const char *file = point_position(view->profile, point).file;
		const struct function_marks *marks = &view->points[i];

		if (point->type != KMAG_POINT_CALL || point->is_root || point->is_mark ||
		    marks->is_under || marks->is_above)
			continue;
		helpers[i] = is_helper_function(point->name, file, degrees[i].callers,
						degrees[i].callees) ||
			     matches_any(common_names, ARRAY_SIZE(common_names), point->name) ||
			     matches_any(common_files, ARRAY_SIZE(common_files), file) ||
			     (view->flight &&
			      matches_any(flight_names, ARRAY_SIZE(flight_names), point->name));
	}
	return helpers;
}

/* preempt_schedule_notrace() has no hook, so its calls have no opaque parent. */
static bool is_from_scheduler(const struct trace_view *view, const struct traced_call *call)
{
	const struct profile *profile = view->profile;
	u32 site = call->origin == NONE ? NONE : view->trace->origins.at[call->origin].site;

	return site != NONE &&
	       streq(profile->functions.at[profile->sites.at[site].function].name, "__schedule");
}

/* Marks a flight recording's calls beneath an opaque function, unless the user has named that. */
static bool *find_within_opaque(const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__autofree bool *is_opaque = xcalloc(trace->points.nr, sizeof(*is_opaque));
	bool *is_within = xcalloc(trace->calls.nr, sizeof(*is_within));

	if (!view->flight || view->options->selection.above.nr)
		return is_within;
	for (u32 i = 0; i < trace->points.nr; i++)
		is_opaque[i] = !view->points[i].is_under &&
			       matches_any(opaque_names, ARRAY_SIZE(opaque_names),
					   trace->points.at[i].name);
	for (u32 i = 0; i < trace->calls.nr; i++) {
		u32 parent = view->shown_parent[i];
		u32 caller = parent == NONE ? NONE : trace->calls.at[parent].point;

		is_within[i] = caller != NONE && (is_within[parent] || is_opaque[caller] ||
						  (!view->points[caller].is_under &&
						   is_from_scheduler(view, &trace->calls.at[i])));
	}
	return is_within;
}

/* The bound of an outermost call says nothing: it takes in the time in user mode that follows. */
static bool takes_long(const struct traced_call *call, const struct traced_call *outermost)
{
	return call->took_ns >= NOTABLE_NS && call->took_ns >= outermost->took_ns / 2 &&
	       (!call->bound || call_least_ns(outermost));
}

/* Marks the calls that lead to a hit or a mark, to an error passed on, or to most of a long time. */
static bool *find_notable(const struct trace_view *view, const bool *is_within)
{
	const struct trace *trace = view->trace;
	__autofree u32 *outermost = xcalloc(trace->calls.nr, sizeof(*outermost));
	bool *notable = xcalloc(trace->calls.nr, sizeof(*notable));

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		u32 parent = view->shown_parent[i];

		outermost[i] = parent == NONE ? i : outermost[parent];
		notable[i] = call_is_hit(trace, call) || call_point(trace, call)->is_mark ||
			     (!view->flight && call_passes_errno_up(view->profile, call)) ||
			     (!is_within[i] && takes_long(call, &trace->calls.at[outermost[i]]));
	}
	for (u32 i = trace->calls.nr; i--;)
		if (notable[i] && view->shown[i] && view->shown_parent[i] != NONE)
			notable[view->shown_parent[i]] = true;
	return notable;
}

void fold_helpers(struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__autofree bool *helpers = find_helpers(view);
	__autofree bool *is_within = find_within_opaque(view);
	__autofree bool *notable = find_notable(view, is_within);

	for (u32 i = 0; i < trace->calls.nr; i++) {
		u32 parent = view->shown_parent[i];

		view->folded[i] = view->shown[i] && !notable[i] &&
				  (helpers[trace->calls.at[i].point] || is_within[i] ||
				   (parent != NONE && view->folded[parent]));
		view->nr_folded += view->folded[i];
	}
}

/* Says what has been folded. Returns NULL if nothing has. */
const char *folding_text(const struct trace_view *view)
{
	if (!view->nr_folded)
		return NULL;
	return internf(
		"left out %s call%s of locks, allocators and other helpers; --helpers shows them",
		grouped(view->nr_folded).text, plural(view->nr_folded));
}
