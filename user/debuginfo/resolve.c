// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds the debug file of each object in a profile, and from it the source position of each
 * function and call site.
 */
#include "debuginfo/by-name.h"
#include "debuginfo/call-targets.h"
#include "debuginfo/guess-module.h"
#include "debuginfo/origin/error-lines.h"
#include "debuginfo/run-queries.h"
#include "debuginfo/symbol-lookup.h"
#include "util/error.h"

static query_list make_queries(const struct profile *profile, u32 object,
			       const struct debug_file *file)
{
	/* If functions were hooked by path, the file tells whether an idle one was. */
	u32 wanted = FUNCTION_RESOLVED | (profile->hooked.nr ? FUNCTION_HOOKABLE : 0);
	query_list queries = {};

	for (u32 i = 0; i < profile->functions.nr; i++) {
		const struct function *function = &profile->functions.at[i];

		if (function->entry.object == object && function->traits & wanted &&
		    function->entry.offset != UNLOCATED)
			vec_push(&queries,
				 { .address = debug_file_address(file, function->entry), .id = i });
	}
	for (u32 i = 0; i < profile->sites.nr; i++) {
		const struct site *site = &profile->sites.at[i];
		struct location entry = profile->functions.at[site->function].entry;

		/*
		 * Ask for the byte before the return address, which itself may be in the next line
		 * or the next function.
		 */
		if (entry.object == object && entry.offset != UNLOCATED && site->offset &&
		    !site->nr_frames)
			vec_push(&queries,
				 { .address = debug_file_address(file, entry) + site->offset - 1,
				   .id = i,
				   .type = QUERY_SITE });
	}
	return queries;
}

static void store_site(struct profile *profile, const struct dwarf_query *query)
{
	struct site *site = &profile->sites.at[query->id];

	site->first_frame = profile->frames.nr;
	site->nr_frames = query->frames.nr;
	vec_for_each(frame, &query->frames)
		vec_push(&profile->frames, *frame);
	/* An assembly function has a symbol, but no name in DWARF. */
	if (site->nr_frames && streq(query->frames.at->name, "?"))
		profile->frames.at[site->first_frame].name =
			profile->functions.at[site->function].name;
}

static void store_function(struct function *function, const struct debug_file *file,
			   const struct dwarf_query *query)
{
	if (query->frames.nr)
		function->defined = query->frames.at->defined;
	if (!file->dwarf && function->traits & FUNCTION_RESOLVED)
		function->traits |= FUNCTION_FROM_CODE;
	function->aliases =
		debug_file_aliases(file, debug_file_address(file, function->entry), function->name);
}

static void add_positions(struct profile *profile, u32 object, const struct debug_file *file)
{
	__cleanup(queries_free) query_list queries = make_queries(profile, object, file);

	run_queries(file, &queries);
	vec_for_each(query, &queries) {
		if (query->type == QUERY_SITE)
			store_site(profile, query);
		else
			store_function(&profile->functions.at[query->id], file, query);
	}
	profile->objects.at[object].build_id = file->build_id;
}

struct resolver {
	struct profile *profile;
	struct debug_finder finder;
	VEC(struct debug_file *) files; /* one for each object, or NULL */
	struct unresolved_names unresolved;
	const char *missing;
};

/* DWARF has been found for @object, so drop what was derived without it. */
static void forget_code_facts(struct profile *profile, u32 object)
{
	vec_for_each(site, &profile->sites) {
		const struct function *function = &profile->functions.at[site->function];

		if (function->entry.object == object && function->traits & FUNCTION_FROM_CODE)
			*site = (struct site){ site->function, site->offset, .target = NONE };
	}
	vec_for_each(function, &profile->functions) {
		if (function->entry.object == object && function->traits & FUNCTION_FROM_CODE) {
			function->traits &= FUNCTION_HOOKABLE;
			function->defined = (struct position){};
		}
	}
}

/* What an object has not got yet. */
enum lack { LACKS_NOTHING, LACKS_DWARF, LACKS_ALL };

static struct debug_file *open_file(struct resolver *r, u32 object, enum lack lack)
{
	struct debug_file *file = lack == LACKS_DWARF ?
					  find_debug_file(&r->finder, r->profile, object) :
					  find_debug_or_code_file(&r->finder, r->profile, object);

	r->files.at[object] = file;
	if (file && file->dwarf)
		forget_code_facts(r->profile, object);
	if (file && r->profile->tracer)
		names_locate(r->profile, object, file, &r->unresolved);
	return file;
}

/*
 * Returns what each object lacks; the caller frees the array. Also extends @files, since locating
 * names can add objects.
 */
static enum lack *find_lacks(struct resolver *r)
{
	__autofree bool *unresolved = profile_unresolved(r->profile);
	enum lack *lacks = xcalloc(r->profile->objects.nr, sizeof(*lacks));

	while (r->files.nr < r->profile->objects.nr)
		vec_push(&r->files, NULL);
	vec_for_each(function, &r->profile->functions)
		if (function->traits & FUNCTION_FROM_CODE && function->entry.object != NONE)
			lacks[function->entry.object] = LACKS_DWARF;
	for (u32 i = 0; i < r->files.nr; i++)
		if (unresolved[i])
			lacks[i] = LACKS_ALL;
	return lacks;
}

/* A file from --vmlinux is verified even if the profile does not need it. */
static int open_kernels(struct resolver *r)
{
	__autofree enum lack *lacks = find_lacks(r);
	bool given = r->finder.search->vmlinux;

	for (u32 i = 0; i < r->files.nr; i++) {
		const struct debug_file *file;

		if (!object_is_vmlinux(&r->profile->objects.at[i]) || (!lacks[i] && !given))
			continue;
		file = open_file(r, i, given ? LACKS_ALL : lacks[i]);
		if (!file && given)
			return -1;
		if (file)
			guess_modules(r->profile, i, &r->finder);
		if (lacks[i] && (!file || !file->dwarf))
			r->missing = finder_no_vmlinux(&r->finder);
		/* Code has nothing to add to what is known. */
		if (file && !file->dwarf && lacks[i] != LACKS_ALL) {
			debug_file_close(r->files.at[i]);
			r->files.at[i] = NULL;
		}
	}
	return 0;
}

static void open_modules(struct resolver *r)
{
	__autofree enum lack *lacks = find_lacks(r);
	const char *rejected = NULL;
	__autofree string_list lacking = {};

	for (u32 i = 0; i < r->files.nr; i++) {
		const struct object *object = &r->profile->objects.at[i];
		const struct debug_file *file;

		if (!lacks[i] || object_is_vmlinux(object) || !object_needs_source(object))
			continue;
		file = open_file(r, i, lacks[i]);
		if (!file || !file->dwarf) {
			vec_push(&lacking, object->name);
			rejected = rejected ?: r->finder.rejected;
		}
	}
	if (lacking.nr && !r->missing)
		r->missing = finder_no_modules(&r->finder, &lacking, rejected);
}

/* The kernel's file is by far the largest, and at this point the only kind that is open. */
static void read_kernel_ahead(struct read_ahead *ahead, const struct resolver *r)
{
	for (u32 i = 0; i < r->files.nr; i++) {
		if (r->files.at[i] && r->files.at[i]->dwarf) {
			read_ahead_start(ahead, r->files.at[i],
					 make_queries(r->profile, i, r->files.at[i]));
			return;
		}
	}
}

/**
 * debuginfo_resolve - add source information to the objects that lack it
 * @all_calls: also add the sites that never ran, of the functions that did
 * @missing: returns a note on the debug files that were not found, or NULL
 *
 * Where there is no DWARF, the code serves as far as it can. Fails only if the file given as vmlinux is unusable.
 */
int debuginfo_resolve(struct profile *profile, const struct debug_search *search, bool all_calls,
		      const char **missing)
{
	struct resolver r = { profile };
	int err;

	finder_init(&r.finder, search, profile);
	err = open_kernels(&r);
	if (!err) {
		struct read_ahead ahead = {};

		read_kernel_ahead(&ahead, &r);
		open_modules(&r);
		resolve_call_targets(profile, r.files.at, all_calls);
		read_ahead_finish(&ahead);
		add_error_lines(profile, r.files.at);
	}
	for (u32 i = 0; i < r.files.nr; i++) {
		if (r.files.at[i] && !err) {
			add_positions(profile, i, r.files.at[i]);
			names_give_up(profile, i, &r.unresolved);
		}
		debug_file_close(r.files.at[i]);
	}
	*missing = r.missing;
	unresolved_names_warn(&r.unresolved, profile);
	finder_free(&r.finder);
	vec_free(&r.files);
	return err;
}

/* After debuginfo_resolve(): adds the call sites of @functions, though these did not run. */
void debuginfo_resolve_idle(struct profile *profile, const struct debug_search *search,
			    const index_list *functions)
{
	u32 nr = profile->objects.nr;
	__autofree struct debug_file **files = xcalloc(nr, sizeof(*files));
	__autofree bool *wanted = xcalloc(nr, sizeof(*wanted));
	struct debug_finder finder;

	vec_for_each(id, functions)
		wanted[profile->functions.at[*id].entry.object] = true;
	/* A module calls into vmlinux, and into other modules. */
	vec_for_each(function, &profile->functions)
		if (function->traits & FUNCTION_RESOLVED && function->entry.object != NONE)
			wanted[function->entry.object] = true;
	finder_init(&finder, search, profile);
	for (u32 i = 0; i < nr; i++)
		if (wanted[i] || object_is_vmlinux(&profile->objects.at[i]))
			files[i] = find_debug_file(&finder, profile, i);
	resolve_idle_targets(profile, files, functions);
	for (u32 i = 0; i < nr; i++) {
		if (files[i])
			add_positions(profile, i, files[i]);
		debug_file_close(files[i]);
	}
	finder_free(&finder);
}
