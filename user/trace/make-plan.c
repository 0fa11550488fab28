// SPDX-License-Identifier: GPL-2.0-only
#include "cli/live-options.h"
#include "debuginfo/probe/plan.h"
#include "graph/build.h"
#include "model/match.h"
#include "record/hooks.h"
#include "record/identity.h"
#include "render/text/print-trace.h"
#include "trace/make-plan.h"
#include "util/intern.h"
#include "util/text.h"

static struct trace_request request;
static const char *like, *earlier;

static int parse_struct(const char *text, void *result)
{
	*(const char **)result = intern(skip_prefix(text, "struct ") ?: text);
	return 0;
}

/* clang-format off */
const struct option plan_options[] = {
	{ "like", 0, "FILE", parse_string, &like, "the functions that this recording saw" },
	{ "under", 0, "GLOB,...", parse_list, &hook_filter.under, "of those, what these functions led to" },
	{ "struct", 0, "NAME", parse_struct, &request.structure,
	  "the functions that take a pointer to it, and its members" },
	{ "at", 0, "PLACE,...", parse_list, &request.places, "lines: FUNC, FUNC:LINE or FILE:LINE" },
	{ "vars", 0, "EXPR,...", parse_list, &request.variables, "there: 'a,p->b,name:string', or '*'" },
	{ "when", 0, "TEST", parse_string, &request.condition, "only the hits where 'size > 1000'" },
	{ "plan", 0, "FILE", parse_string, &earlier, "as this trace or dry run did; needs no debug file" },
	{},
};
/* clang-format on */

int check_plan_options(void)
{
	bool chooses_calls = like || request.structure || hook_filter.functions.nr ||
			     hook_filter.paths.nr || hook_filter.exclude.nr;

	if (earlier && (chooses_calls || request.places.nr || hook_filter.modules.nr))
		return usage_error(
			"--plan says what to trace, and goes with no other option that does");
	if (request.places.nr && chooses_calls)
		return usage_error(
			"--at traces lines, and goes with no option that chooses functions but --module");
	if (!request.places.nr && (request.variables.nr || request.condition))
		return usage_error("--vars and --when go with --at");
	if (hook_filter.under.nr && !like)
		return usage_error(
			"--under goes with --like, whose recording knows what lies beneath");
	if (focus.members.nr && !request.structure && !earlier)
		return usage_error("--members goes with --struct");
	if (!earlier && !request.places.nr && !like && !request.structure &&
	    !hook_filter.functions.nr && !hook_filter.paths.nr && !hook_filter.modules.nr)
		return usage_error(
			"say what to trace, with --function, --module, --filter, --like, --struct or --at");
	return 0;
}

/* A trace's plan is its points, so take those, and leave all that was counted. */
static int reuse_plan(struct profile *plan)
{
	struct profile old = {};
	int err = input_read_profile(earlier, &old);

	if (!err && !old.trace.points.nr)
		err = fail("%s has no plan; for the functions of a recording, use --like", earlier);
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
	profile_free(&old);
	return err;
}

/* Offsets tell apart the functions of one name, but hold only for the same build. */
static void add_like(struct keymap *keys, string_list *objects, const struct profile *seen,
		     const struct function *function, const char *release)
{
	const struct object *object = function_object(seen, function);
	bool same_build = object && object_is_vmlinux(object) && object->release == release;

	if (!object || function->entry.init || streq(object->name, "kmag"))
		return;
	keymap_add(keys, like_key(object->name, function->name,
				  same_build ? function->entry.offset : UNPLACED));
	add_once(objects, object->name);
}

static int read_like(struct keymap *keys, string_list *objects, const char *release)
{
	struct selection beneath = { .under = hook_filter.under };
	struct profile seen = {};
	struct graph graph = {};
	const char *missing;
	int err = input_read_profile(like, &seen);

	/* What lies beneath a function is known only once tail calls are repaired. */
	if (!err && beneath.under.nr) {
		err = debuginfo_resolve(&seen, &debug_search, false, &missing);
		graph_build(&graph, &seen, &beneath, 0);
		err = err ?: select_apply(&graph, &beneath);
	}
	for (u32 i = 0; !err && i < seen.edges.nr; i++) {
		u32 callee = seen.edges.at[i].callee;

		if (!graph.node_of || (graph.node_of[callee] != NONE &&
				       graph.nodes.at[graph.node_of[callee]].selected))
			add_like(keys, objects, &seen, &seen.functions.at[callee], release);
	}
	if (!err && !objects->nr)
		err = fail("%s has no calls; record again", like);
	graph_free(&graph);
	profile_free(&seen);
	return err;
}

static string_list running_objects(void)
{
	string_list functions = {}, objects;
	bool by_name = !hook_filter.modules.nr;

	vec_for_each(glob, &hook_filter.functions)
		vec_push(&functions, *glob);
	vec_for_each(place, &request.places) {
		by_name &= place_function(*place) != NULL;
		vec_push(&functions, place_function(*place));
	}
	if (!by_name)
		functions.nr = 0;
	objects = objects_with(&functions);
	vec_free(&functions);
	return objects;
}

/* Nobody knows which modules another kernel will have loaded, so they must be named. */
static string_list named_objects(void)
{
	string_list objects = {};

	vec_push(&objects, intern(VMLINUX));
	vec_for_each(glob, &hook_filter.modules) {
		char *name = strreplace(xstrdup(*glob), '-', '_');

		if (!strpbrk(name, "*?["))
			add_once(&objects, intern(name));
		free(name);
	}
	return objects;
}

static void describe_limits(struct profile *plan)
{
	if (like)
		vec_push(&plan->hooked, internf("like %s", path_base(like)));
	if (request.structure)
		vec_push(&plan->hooked, internf("what takes struct %s", request.structure));
	hook_filter_describe(&plan->hooked, &hook_filter);
	if (request.places.nr)
		vec_push(&plan->hooked, internf("at %s", join(&request.places, ",")));
	if (request.condition)
		vec_push(&plan->hooked, internf("when %s", request.condition));
}

static int choose_objects(struct profile *plan, struct keymap *keys, u32 flags)
{
	string_list objects = {};
	int err = 0;

	if (like)
		err = read_like(keys, &objects, profile_kernel(plan)->release);
	else
		objects = flags & PLAN_RUNNING ? running_objects() : named_objects();
	vec_for_each(name, &objects) {
		if (hook_filter.modules.nr && !module_matches(&hook_filter.modules, *name))
			continue;
		profile_object(plan, *name, 1);
		request.with_vmlinux |= streq(*name, VMLINUX);
	}
	vec_free(&objects);
	if (err || request.with_vmlinux || plan->objects.nr > 1)
		return err;
	return fail(
		flags & PLAN_RUNNING ?
			"no loaded module matches '%s'; load it before tracing" :
			"no module matches '%s'; for another kernel than this, give whole names",
		join(&hook_filter.modules, ","));
}

static int plan_anew(struct profile *plan, const char *release, u32 flags)
{
	struct keymap keys = {};
	int err;

	profile_add_kernel(plan, release);
	if (flags & PLAN_RUNNING)
		identify_objects(plan);
	err = choose_objects(plan, &keys, flags);
	if (flags & PLAN_RUNNING)
		identify_objects(plan);

	request.filter = &hook_filter;
	request.like = like ? &keys : NULL;
	request.members = focus.members;
	request.every_line = flags & PLAN_SURVEY && !request.variables.nr && !request.condition;
	if (request.every_line)
		vec_push(&request.variables, intern(ALL_VARIABLES));
	err = err ?: debuginfo_plan(plan, &debug_search, &request);
	describe_limits(plan);

	request.like = NULL;
	/* There are no other members now. */
	focus.members.nr = 0;
	keymap_free(&keys);
	return err;
}

int make_plan(struct profile *plan, const char *release, u32 flags)
{
	return earlier ? reuse_plan(plan) : plan_anew(plan, release, flags);
}
