// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the kernel objects and functions that a trace request covers, and plans their probes. */
#include "debuginfo/probe/plan.h"
#include "graph/build.h"
#include "graph/empty-view.h"
#include "graph/load.h"
#include "model/match.h"
#include "model/selection.h"
#include "record/identity.h"
#include "record/syscall-formats.h"
#include "record/traceable.h"
#include "trace/make-plan.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

/* Do the options choose functions, other than by --module, --under and --exclude? */
static bool names_functions(const struct plan_request *request)
{
	const struct hook_filter *filter = request->probes.filter;

	return request->like.nr || request->probes.structure || filter->functions.nr ||
	       filter->paths.nr;
}

static bool chooses_calls(const struct plan_request *request)
{
	const struct hook_filter *filter = request->probes.filter;

	return names_functions(request) || filter->under.nr || filter->exclude.nr;
}

/* Beside --at, --module only says where to look for the lines. */
static bool traces_calls(const struct plan_request *request)
{
	if (request->probes.linespecs.nr)
		return chooses_calls(request);
	return !request->probes.drops || request->wants_calls || chooses_calls(request) ||
	       request->probes.filter->modules.nr;
}

static bool is_whole(const struct plan_request *request)
{
	return traces_calls(request) && !names_functions(request) &&
	       !request->probes.filter->modules.nr;
}

/* Refuses options that contradict each other. */
int check_plan_request(const struct plan_request *request)
{
	if (request->plan_file && (chooses_calls(request) || request->probes.linespecs.nr ||
				   request->probes.filter->modules.nr || request->probes.names))
		return usage_error(
			"--plan says what to trace, and goes with no other option that does");
	if (!request->probes.linespecs.nr &&
	    (request->probes.variables.nr || request->probes.condition))
		return usage_error("--vars and --when go with --at");
	if (request->probes.members.nr && !request->probes.structure && !request->plan_file)
		return usage_error("--members goes with --struct");
	return 0;
}

/* Copies the probe points of the trace at @path, without the calls that it recorded. */
static int reuse_plan(struct profile *plan, const char *path)
{
	__cleanup(profile_free) struct profile old = {};
	int err = read_unresolved(path, &old);

	if (!err && (!old.trace.points.nr || old.tracer))
		err = fail("%s has no plan; for the functions of a recording, use --like", path);
	if (!err && old.trace.is_whole && old.duration_ns)
		err = fail(
			"%s is a trace of the whole kernel, and lists only the functions that ran; use it with --like, or leave out --plan",
			path);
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
	bool by_name = !request->probes.filter->modules.nr &&
		       (!traces_calls(request) || request->probes.filter->functions.nr);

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

/* Adds the modules that --module gives by their whole names. */
static void add_named_modules(string_list *objects, const struct plan_request *request)
{
	vec_for_each(glob, &request->probes.filter->modules) {
		__autofree char *name = strreplace(xstrdup(*glob), '-', '_');

		if (!strpbrk(name, "*?["))
			add_once(objects, intern(name));
	}
}

/* Lists the objects of another kernel. */
static string_list named_objects(const struct plan_request *request)
{
	string_list objects = {};

	vec_push(&objects, intern(VMLINUX));
	add_named_modules(&objects, request);
	if (is_whole(request))
		vec_for_each(name, &request->loaded)
			add_once(&objects, *name);
	return objects;
}

/* Lists the modules that the command may load, or load again, as the options and its words tell. */
static string_list coming_modules(const struct plan_request *request, u32 flags)
{
	string_list coming = {};

	if (!traces_calls(request) || !request->has_command)
		return coming;
	/* For another kernel, kmag itself loads the modules of --module. */
	if (flags & PLAN_RUNNING)
		add_named_modules(&coming, request);
	vec_for_each(path, &request->debug->module_files)
		add_once(&coming, module_name_of(*path));
	return coming;
}

/* Lists the roots of @plan that are such only because a function of @under is inlined into them. */
string_list hosts_of_roots(const struct profile *plan, const string_list *under)
{
	string_list hosts = {};

	vec_for_each(point, &plan->trace.points) {
		struct function_id function = point_function_id(plan, point);

		if (point->is_root && under->nr && !function_may_match(under, function))
			add_once(&hosts, point->name);
	}
	return hosts;
}

/* Describes the request in words, for the trace's header. */
static void describe_limits(struct profile *plan, const struct plan_request *request)
{
	struct hook_filter filter = *request->probes.filter;
	__autofree string_list roots = hosts_of_roots(plan, &filter.under);
	__autofree string_list like = {};

	vec_for_each(glob, &filter.under)
		vec_push(&roots, *glob);
	filter.under = roots;
	vec_for_each(path, &request->like)
		vec_push(&like, path_base(*path));
	add_labelled_list(&plan->hooked, "like", &like);
	if (request->probes.structure)
		vec_push(&plan->hooked, internf("what takes struct %s", request->probes.structure));
	hook_filter_describe(&plan->hooked, &filter);
	if (request->probes.linespecs.nr)
		vec_push(&plan->hooked, internf("at %s", join(&request->probes.linespecs, ",")));
	if (request->probes.condition)
		vec_push(&plan->hooked, internf("when %s", request->probes.condition));
}

/* Adds the objects to search to @plan. Fills @keys for --like, and sets @probes->with_vmlinux. */
static int choose_objects(struct profile *plan, const struct plan_request *request, u32 flags,
			  struct keymap *keys, struct probe_request *probes)
{
	const struct hook_filter *filter = request->probes.filter;
	__autofree string_list objects = {};
	int err = 0;

	if (!probes->calls && !probes->linespecs.nr)
		return 0;
	if (request->like.nr)
		err = read_likes(keys, &objects, request, profile_kernel(plan)->release);
	else
		objects = flags & PLAN_RUNNING ? running_objects(request) : named_objects(request);
	vec_for_each(name, &probes->coming)
		add_once(&objects, *name);
	vec_for_each(name, &objects) {
		if (filter->modules.nr && !module_matches(&filter->modules, *name))
			continue;
		profile_object(plan, *name, 1);
		probes->with_vmlinux |= streq(*name, VMLINUX);
	}
	if (err || probes->with_vmlinux || plan->objects.nr > 1)
		return err;
	return fail(
		flags & PLAN_RUNNING ?
			"no loaded module matches '%s'; load it before tracing, or give its whole name and a command that loads it" :
			"no module matches '%s'; for another kernel than this, give whole names",
		join(&filter->modules, ","));
}

static int plan_anew(struct profile *plan, const struct plan_request *request, const char *release,
		     u32 flags)
{
	const char *all_variables = intern(ALL_VARIABLES);
	__cleanup(keymap_free) struct keymap keys = {};
	__autofree string_list coming = coming_modules(request, flags);
	struct probe_request probes = request->probes;
	int err;

	probes.coming = coming;
	probes.read_syscall = flags & PLAN_RUNNING ? read_syscall_format : NULL;
	probes.calls = traces_calls(request);
	probes.is_whole = is_whole(request);
	probes.like = request->like.nr ? &keys : NULL;
	probes.every_line = flags & PLAN_SURVEY && !probes.variables.nr && !probes.condition;
	if (probes.every_line)
		probes.variables = (string_list){ &all_variables, 1, 1 };

	/* Identify the kernel first, as --like needs its release, and then the added modules. */
	profile_add_kernel(plan, release);
	if (flags & PLAN_RUNNING)
		identify_objects(plan);
	err = choose_objects(plan, request, flags, &keys, &probes);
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
