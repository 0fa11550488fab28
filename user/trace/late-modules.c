// SPDX-License-Identifier: GPL-2.0-only
#include <glob.h>
#include <sys/ioctl.h>

#include "debuginfo/probe/plan.h"
#include "model/match.h"
#include "record/identity.h"
#include "record/traceable.h"
#include "trace/late-modules.h"
#include "util/error.h"
#include "util/intern.h"

/* May a module that is not in @plan be wanted? */
bool request_takes_late_modules(const struct plan_request *request, const struct trace *plan)
{
	return plan->is_whole || (trace_has_points(plan, KMAG_POINT_CALL) && !plan->structure &&
				  !request->like.nr && request->probes.filter->modules.nr);
}

/* Returns the file of the module @name, if its loader has it open, as for finit_module(2). */
static const char *file_of_loader(pid_t pid, const char *name)
{
	const char *found = NULL;
	glob_t descriptors;

	if (glob(internf("/proc/%d/fd/*", pid), 0, NULL, &descriptors))
		return NULL;
	for (size_t i = 0; !found && i < descriptors.gl_pathc; i++) {
		__autofree char *path = realpath(descriptors.gl_pathv[i], NULL);

		if (path && module_name_of(path) == name)
			found = intern(path);
	}
	globfree(&descriptors);
	return found;
}

static u32 planned_object(const struct profile *profile, const char *name)
{
	vec_for_each(point, &profile->trace.points) {
		u32 object = profile->functions.at[point->function].entry.object;

		if (profile->objects.at[object].name == name)
			return object;
	}
	return NONE;
}

static bool is_wanted(const struct plan_request *request, const struct trace *plan,
		      const char *name)
{
	return request_takes_late_modules(request, plan) &&
	       (plan->is_whole || module_matches(&request->probes.filter->modules, name));
}

static int plan_module(struct profile *profile, const struct plan_request *request, u32 object)
{
	struct probe_request probes = { .filter = request->probes.filter,
					.names = request->probes.names,
					.calls = true,
					.is_whole = profile->trace.is_whole };

	return debuginfo_plan_module(profile, request->debug, &probes, object);
}

/* A plan of the whole kernel may have been made while other modules were loaded. Adds what it lacks. */
void plan_loaded_modules(struct profile *plan, const struct plan_request *request)
{
	__autofree string_list names = objects_with(&(string_list){});
	__autofree string_list lacking = {};
	__autofree index_list added = {};

	vec_for_each(name, &names)
		if (planned_object(plan, *name) == NONE)
			vec_push(&added, profile_object(plan, *name, 1));
	identify_objects(plan);
	vec_for_each(object, &added)
		if (plan_module(plan, request, *object))
			vec_push(&lacking, plan->objects.at[*object].name);
	add_labelled_list(&plan->hooked, "not the modules whose files are missing:", &lacking);
}

static int hook_module(struct tracer *tracer, const struct plan_request *request, const char *name,
		       pid_t loader)
{
	struct profile *profile = tracer->events.profile;
	u32 object = planned_object(profile, name);
	const char *path, *build_id;

	if (object == NONE && !is_wanted(request, &profile->trace, name))
		return 0;
	path = file_of_loader(loader, name);
	build_id = path ? module_build_id(path) : NULL;
	if (path)
		add_once(&request->debug->module_files, path);
	if (object == NONE) {
		object = profile_object(profile, name, 1);
		profile->objects.at[object].build_id = build_id;
		if (plan_module(profile, request, object))
			return -1;
	} else if (build_id && build_id != profile->objects.at[object].build_id) {
		return fail("the plan is for another build of it");
	}
	return tracer_add_module(tracer, object);
}

/*
 * Lets each module that the kernel holds go on: one that is coming with its probes, and any other
 * once its addresses have their names. Fails only if the events cannot be read.
 */
int serve_held_modules(struct tracer *tracer, const struct plan_request *request)
{
	struct recorder *recorder = tracer->recorder;
	struct kmag_held_module held;
	int err = 0;

	while (!err && tracer->holds_modules && !ioctl(recorder->fd, KMAG_IOC_HELD, &held)) {
		const char *name = intern(held.name);

		if (!held.is_coming)
			err = recorder_drain(recorder, events_take, &tracer->events);
		else if (hook_module(tracer, request, name, held.pid))
			add_once(&tracer->events.profile->warnings,
				 internf("the module %s was loaded, but not traced: %s", name,
					 last_error()));
		ioctl(recorder->fd, KMAG_IOC_RELEASE);
	}
	return err;
}
