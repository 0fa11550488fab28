// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the kernel objects and functions that a trace request covers, and plans their probes. */
#include "debuginfo/probe/plan.h"
#include "graph/build.h"
#include "graph/empty-view.h"
#include "graph/load.h"
#include "model/match.h"
#include "record/identity.h"
#include "record/traceable.h"
#include "trace/make-plan.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

/* Refuses options that contradict each other, or that leave nothing to trace. */
int check_plan_request(const struct plan_request *request)
{
	const struct hook_filter *filter = request->probes.filter;
	bool chooses_calls = request->like.nr || filter->under.nr || request->probes.structure ||
			     filter->functions.nr || filter->paths.nr || filter->exclude.nr;

	if (request->plan_file &&
	    (chooses_calls || request->probes.linespecs.nr || filter->modules.nr))
		return usage_error(
			"--plan says what to trace, and goes with no other option that does");
	if (request->probes.linespecs.nr && chooses_calls)
		return usage_error(
			"--at traces lines, and goes with no option that chooses functions but --module");
	if (!request->probes.linespecs.nr &&
	    (request->probes.variables.nr || request->probes.condition))
		return usage_error("--vars and --when go with --at");
	if (request->probes.members.nr && !request->probes.structure && !request->plan_file)
		return usage_error("--members goes with --struct");
	if (!request->plan_file && !request->probes.linespecs.nr && !request->like.nr &&
	    !request->probes.structure && !filter->functions.nr && !filter->paths.nr &&
	    !filter->modules.nr)
		return usage_error(
			"say what to trace, with --function, --module, --filter, --like, --struct or --at");
	return 0;
}

/* Copies the probe points of the trace at @path, without the calls that it recorded. */
static int reuse_plan(struct profile *plan, const char *path)
{
	__cleanup(profile_free) struct profile old = {};
	int err = read_unresolved(path, &old);

	if (!err && (!old.trace.points.nr || old.tracer))
		err = fail("%s has no plan; for the functions of a recording, use --like", path);
	vec_for_each(object, &old.objects) {
		u32 id = profile_object(plan, object->name, object->generation);

		plan->objects.at[id] = *object;
	}
	vec_for_each(limit, &old.hooked)
		vec_push(&plan->hooked, *limit);
	trace_forget_calls(&old.trace);
	plan->trace = old.trace;
	old.trace = (struct trace){};
	vec_for_each(point, &plan->trace.points) {
		const struct function *function = &old.functions.at[point->function];

		point->at = point_position(&old, point);
		point->function = profile_function(plan, function->name, function->entry);
		point->refused = NULL;
	}
	return err;
}

/* An offset tells apart functions of the same name, but is valid only for the same build. */
static void add_like(struct keymap *keys, string_list *objects, const struct profile *seen,
		     const struct function *function, const char *release)
{
	const struct object *object = function_object(seen, function);
	bool same_build = object && object_is_vmlinux(object) && object->release == release;

	if (!object || function->entry.init || streq(object->name, "kmag"))
		return;
	keymap_add(keys, like_key(object->name, function->name,
				  same_build ? function->entry.offset : UNLOCATED));
	add_once(objects, object->name);
}

/*
 * Adds the functions that ran in the recording @path, and the objects that hold them. Returns
 * ERR_EMPTY if none ran beneath --under.
 */
static int read_like(struct keymap *keys, string_list *objects, const char *path,
		     const struct plan_request *request, const char *release)
{
	struct selection beneath = { .under = request->probes.filter->under };
	__cleanup(profile_free) struct profile seen = {};
	__cleanup(graph_free) struct graph graph = {};
	__cleanup(graph_view_free) struct graph_view view = {};
	const char *missing;
	int err = read_unresolved(path, &seen);

	if (!err && !seen.edges.nr)
		err = fail("%s has no calls; record again", path);
	/* --under follows calls, so tail calls must be repaired first, which needs debug files. */
	if (!err && beneath.under.nr) {
		err = debuginfo_resolve(&seen, request->debug, false, &missing);
		graph_build(&graph, &seen, &beneath, 0);
		graph_view_init(&view, &graph, &beneath, NULL);
		if (!err && view.is_empty)
			err = explain_empty_view(&view);
	}
	for (u32 i = 0; !err && i < seen.pairs.nr; i++) {
		u32 callee = seen.pairs.at[i].callee;

		if (!graph.node_of || view.nodes[graph.node_of[callee]].selected)
			add_like(keys, objects, &seen, &seen.functions.at[callee], release);
	}
	return err;
}

/* It is enough if the functions of --under ran in one of the recordings. */
static int read_likes(struct keymap *keys, string_list *objects, const struct plan_request *request,
		      const char *release)
{
	int err = 0;

	vec_for_each(path, &request->like) {
		err = read_like(keys, objects, *path, request, release);
		if (err && err != ERR_EMPTY)
			return err;
	}
	if (objects->nr)
		return 0;
	return err   ?:
		       fail("%s has no calls of kernel functions; record again",
			    join(&request->like, ", "));
}

/* Lists the loaded objects to search: those that have the named functions, or else all. */
static string_list running_objects(const struct plan_request *request)
{
	__autofree string_list functions = {};
	bool by_name = !request->probes.filter->modules.nr;

	vec_for_each(glob, &request->probes.filter->functions)
		vec_push(&functions, *glob);
	if (functions.nr)
		vec_for_each(glob, &request->probes.filter->under)
			vec_push(&functions, *glob);
	vec_for_each(place, &request->probes.linespecs) {
		by_name &= linespec_function(*place) != NULL;
		vec_push(&functions, linespec_function(*place));
	}
	if (!by_name)
		functions.nr = 0;
	return objects_with(&functions);
}

/* Lists the objects of another kernel. Its modules are unknown, so only whole names count. */
static string_list named_objects(const struct plan_request *request)
{
	string_list objects = {};

	vec_push(&objects, intern(VMLINUX));
	vec_for_each(glob, &request->probes.filter->modules) {
		char *name = strreplace(xstrdup(*glob), '-', '_');

		if (!strpbrk(name, "*?["))
			add_once(&objects, intern(name));
		free(name);
	}
	return objects;
}

/* Describes the request in words, for the trace's header. */
static void describe_limits(struct profile *plan, const struct plan_request *request)
{
	__autofree string_list like = {};

	vec_for_each(path, &request->like)
		vec_push(&like, path_base(*path));
	add_labelled_list(&plan->hooked, "like", &like);
	if (request->probes.structure)
		vec_push(&plan->hooked, internf("what takes struct %s", request->probes.structure));
	hook_filter_describe(&plan->hooked, request->probes.filter);
	if (request->probes.linespecs.nr)
		vec_push(&plan->hooked, internf("at %s", join(&request->probes.linespecs, ",")));
	if (request->probes.condition)
		vec_push(&plan->hooked, internf("when %s", request->probes.condition));
}

/* Adds the objects to search to @plan. Fills @keys for --like, and sets @with_vmlinux. */
static int choose_objects(struct profile *plan, const struct plan_request *request, u32 flags,
			  struct keymap *keys, bool *with_vmlinux)
{
	const struct hook_filter *filter = request->probes.filter;
	__autofree string_list objects = {};
	int err = 0;

	if (request->like.nr)
		err = read_likes(keys, &objects, request, profile_kernel(plan)->release);
	else
		objects = flags & PLAN_RUNNING ? running_objects(request) : named_objects(request);
	vec_for_each(name, &objects) {
		if (filter->modules.nr && !module_matches(&filter->modules, *name))
			continue;
		profile_object(plan, *name, 1);
		*with_vmlinux |= streq(*name, VMLINUX);
	}
	if (err || *with_vmlinux || plan->objects.nr > 1)
		return err;
	return fail(
		flags & PLAN_RUNNING ?
			"no loaded module matches '%s'; load it before tracing" :
			"no module matches '%s'; for another kernel than this, give whole names",
		join(&filter->modules, ","));
}

static int plan_anew(struct profile *plan, const struct plan_request *request, const char *release,
		     u32 flags)
{
	const char *all_variables = intern(ALL_VARIABLES);
	__cleanup(keymap_free) struct keymap keys = {};
	struct probe_request probes = request->probes;
	int err;

	probes.like = request->like.nr ? &keys : NULL;
	probes.every_line = flags & PLAN_SURVEY && !probes.variables.nr && !probes.condition;
	if (probes.every_line)
		probes.variables = (string_list){ &all_variables, 1, 1 };

	/* Identify the kernel first, as --like needs its release, and then the added modules. */
	profile_add_kernel(plan, release);
	if (flags & PLAN_RUNNING)
		identify_objects(plan);
	err = choose_objects(plan, request, flags, &keys, &probes.with_vmlinux);
	if (flags & PLAN_RUNNING)
		identify_objects(plan);

	err = err ?: debuginfo_plan(plan, request->debug, &probes);
	describe_limits(plan, request);
	return err;
}

/* Fills the zeroed @plan. @release names a kernel other than the running one, or is NULL. */
int make_plan(struct profile *plan, const struct plan_request *request, const char *release,
	      u32 flags)
{
	return request->plan_file ? reuse_plan(plan, request->plan_file) :
				    plan_anew(plan, request, release, flags);
}
