// SPDX-License-Identifier: GPL-2.0-only
/* Where distributions, build trees and the lab keep debug files. */
#include <fts.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "debuginfo/debuginfod.h"
#include "debuginfo/find.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/places.h"
#include "util/text.h"

#define NO_RELEASE "unknown"

/* Below a root; the release goes between the two parts. */
struct place {
	const char *before, *after;
};

static const struct place vmlinux_places[] = {
	{ "usr/lib/debug/boot/vmlinux-", "" }, /* Debian, Ubuntu */
	{ "usr/lib/debug/lib/modules/", "/vmlinux" }, /* Fedora, Debian's 7.x */
	{ "usr/lib/modules/", "/build/vmlinux" }, /* Arch */
	{ "lib/modules/", "/build/vmlinux" }, /* after "make modules_install" */
};

/* Only below a --debug-dir, which may be a copy of /usr/lib/debug. */
static const struct place given_places[] = {
	{ "vmlinux-", "" },
	{ "boot/vmlinux-", "" },
	{ "lib/modules/", "/vmlinux" },
};

static const struct place module_places[] = {
	{ "usr/lib/debug/lib/modules/", "" },
	{ "usr/lib/debug/usr/lib/modules/", "" },
	{ "lib/modules/", "" },
};

static const char *below(const char *root, const char *path)
{
	return internf("%s%s%s", root, has_suffix(root, "/") ? "" : "/", path);
}

static const char *place_path(const struct finder *finder, const char *root, struct place place)
{
	return below(root, internf("%s%s%s", place.before, finder->release, place.after));
}

static void set_release(struct finder *finder, const char *release)
{
	/* The release comes from a recording, and must not lead out of these places. */
	finder->release = !release || strchr(release, '/') || *release == '.' ? NO_RELEASE :
										release;
	finder->roots.nr = finder->module_dirs.nr = 0;

	vec_for_each(dir, &finder->search->dirs) {
		vec_push(&finder->roots, *dir);
		vec_push(&finder->module_dirs, *dir);
	}
	if (finder->search->dirs.nr)
		return;

	vec_push(&finder->roots, "/");
	vec_push(&finder->roots, internf("%s/kernels/%s", cache_dir(), finder->release));
	vec_for_each(root, &finder->roots)
		for (size_t i = 0; i < ARRAY_SIZE(module_places); i++)
			vec_push(&finder->module_dirs, place_path(finder, *root, module_places[i]));
}

/* Most traces do not name their kernel, and most were taken on the machine that reads them. */
void finder_init(struct finder *finder, const struct debug_search *search,
		 const struct profile *profile)
{
	const char *release = profile_kernel(profile)->release;
	struct utsname running;

	*finder = (struct finder){ .search = search };
	finder->guesses = !release && profile->tracer && !uname(&running);
	set_release(finder, finder->guesses ? intern(running.release) : release);
}

void finder_free(struct finder *finder)
{
	vec_free(&finder->tried);
	vec_free(&finder->roots);
	vec_free(&finder->module_dirs);
	vec_free(&finder->module_files);
}

/* One object's search. Each try_*() does nothing once there is a file. */
struct hunt {
	struct finder *finder;
	const struct profile *profile;
	u32 object;
	const char *build_id; /* the recording's, or else that of a stripped file */
	struct debug_file *file;
};

static void try_file(struct hunt *hunt, const char *path, struct debug_link *link)
{
	*link = (struct debug_link){};
	if (hunt->file || !path)
		return;
	vec_push(&hunt->finder->tried, path);
	if (access(path, F_OK))
		return;

	hunt->file = debug_file_open(path, link);
	if (hunt->file && !debug_file_match(hunt->file, hunt->profile, hunt->object))
		return;
	/* A stripped file is no news; the wrong build is. */
	if (hunt->file && !hunt->finder->rejected)
		hunt->finder->rejected = intern(last_error());
	debug_file_close(hunt->file);
	hunt->file = NULL;
}

static void try_build_id(struct hunt *hunt, const char *id)
{
	const char *name = internf(".build-id/%.2s/%s.debug", id, id + 2);
	struct debug_link unused;

	vec_for_each(root, &hunt->finder->roots) {
		try_file(hunt, below(below(*root, "usr/lib/debug"), name), &unused);
		if (hunt->finder->search->dirs.nr)
			try_file(hunt, below(*root, name), &unused);
	}
}

/* A stripped file leads to its separate debug file, by name or by build id. */
static void try_path(struct hunt *hunt, const char *path)
{
	struct debug_link link, unused;

	try_file(hunt, path, &link);
	if (link.name) {
		try_file(hunt, below(path_dir(path), path_base(link.name)), &unused);
		try_file(hunt, below(below(path_dir(path), ".debug"), path_base(link.name)),
			 &unused);
	}
	if (link.build_id)
		try_build_id(hunt, link.build_id);
	hunt->build_id = hunt->build_id ?: link.build_id;
}

static void try_places(struct hunt *hunt, const char *root, const struct place *places, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		try_path(hunt, place_path(hunt->finder, root, places[i]));
}

static void try_vmlinux(struct hunt *hunt)
{
	const char *build_dir = getenv("KBUILD_OUTPUT");
	bool given = hunt->finder->search->dirs.nr;

	vec_for_each(root, &hunt->finder->roots) {
		if (given) {
			try_path(hunt, below(*root, VMLINUX));
			try_places(hunt, *root, given_places, ARRAY_SIZE(given_places));
		}
		try_places(hunt, *root, vmlinux_places, ARRAY_SIZE(vmlinux_places));
	}
	if (given)
		return;
	try_path(hunt, "./" VMLINUX);
	if (build_dir)
		try_path(hunt, below(build_dir, VMLINUX));
}

/* NAME.ko, NAME.ko.xz, NAME.ko.debug... Returns the length of NAME, or 0. */
static size_t module_name_len(const char *base)
{
	const char *suffix = strstr(base, ".ko");

	return suffix && (!suffix[3] || suffix[3] == '.') && !has_suffix(base, ".cmd") ?
		       suffix - base :
		       0;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void list_modules(struct finder *finder, const char *dir)
{
	char *const roots[] = { (char *)dir, NULL };
	FTS *walk = fts_open(
		roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT | FTS_XDEV, by_name);
	FTSENT *entry;

	if (!walk)
		return;
	while ((entry = fts_read(walk))) {
		if (entry->fts_info != FTS_D && module_name_len(entry->fts_name))
			vec_push(&finder->module_files, intern(entry->fts_path));
		else if (entry->fts_level && *entry->fts_name == '.')
			fts_set(walk, entry, FTS_SKIP);
	}
	fts_close(walk);
}

/* As the kernel spells it. */
const char *module_name_of(const char *path)
{
	char *name = strreplace(xstrdup(path_base(path)), '-', '_');
	const char *result = intern_len(name, module_name_len(name));

	free(name);
	return result;
}

/* NULL past the last. Directories are listed only as needed: one may be a whole kernel tree. */
const char *finder_module_file(struct finder *finder, u32 index)
{
	while (index >= finder->module_files.nr && finder->nr_listed < finder->module_dirs.nr)
		list_modules(finder, finder->module_dirs.at[finder->nr_listed++]);
	return index < finder->module_files.nr ? finder->module_files.at[index] : NULL;
}

static void try_module(struct hunt *hunt, const char *name)
{
	struct finder *finder = hunt->finder;
	const char *path;

	if (!finder->search->dirs.nr && !strchr(name, '/'))
		try_path(hunt, internf("./%s.ko", name));

	for (u32 i = 0; !hunt->file && (path = finder_module_file(finder, i)); i++)
		if (module_name_of(path) == name)
			try_path(hunt, path);
}

static void try_given_vmlinux(struct hunt *hunt)
{
	const char *path = hunt->finder->search->vmlinux;
	struct debug_link link;

	try_path(hunt, path);
	if (hunt->finder->rejected)
		set_error("%s. Give --vmlinux the file of the kernel that ran",
			  hunt->finder->rejected);
	else if (!hunt->file)
		debug_file_close(debug_file_open(path, &link)); /* for its error */
}

/* A build tree has its modules beside vmlinux, and so has Fedora's debug package. */
static void add_modules_beside(struct finder *finder, const char *vmlinux)
{
	const char *dir = path_dir(vmlinux);

	if (access(below(dir, "modules.order"), F_OK) == 0 || has_suffix(dir, finder->release))
		vec_push(&finder->module_dirs, dir);
	else if (has_suffix(dir, "/boot"))
		vec_push(&finder->module_dirs,
			 place_path(finder, path_dir(dir), (struct place){ "lib/modules/", "" }));
}

/* The modules to look for are those of the vmlinux that was found. */
static void adopt_release(struct finder *finder, const struct debug_file *vmlinux)
{
	const char *release = skip_prefix(vmlinux->banner ?: "", "Linux version ");

	if (finder->guesses && !finder->search->vmlinux && !finder->search->dirs.nr)
		note("the trace does not name its kernel, so sources are those of %s; if it is of another, give --vmlinux FILE",
		     vmlinux->path);
	if (release)
		set_release(finder, intern_len(release, strcspn(release, " ")));
	finder->guesses = false;
}

/* Returns the open file of the right build, or NULL. For --vmlinux that is an error. */
struct debug_file *find_debug_file(struct finder *finder, const struct profile *profile, u32 id)
{
	const struct object *object = &profile->objects.at[id];
	struct hunt hunt = { finder, profile, id, object->build_id };
	bool is_vmlinux = object_is_vmlinux(object);

	finder->tried.nr = 0;
	finder->rejected = NULL;
	if (is_vmlinux && finder->search->vmlinux) {
		try_given_vmlinux(&hunt);
	} else {
		if (object->build_id)
			try_build_id(&hunt, object->build_id);
		if (is_vmlinux)
			try_vmlinux(&hunt);
		else
			try_module(&hunt, object->name);
		if (!hunt.file && hunt.build_id)
			try_path(&hunt, fetch_debug_file(object->name, hunt.build_id));
	}
	if (is_vmlinux && hunt.file && (finder->guesses || streq(finder->release, NO_RELEASE)))
		adopt_release(finder, hunt.file);
	if (is_vmlinux && hunt.file)
		add_modules_beside(finder, hunt.file->path);
	return hunt.file;
}

/* What to install, going by how each distribution names its releases. */
static const char *debug_package(const char *release)
{
	if (strstr(release, ".fc") || strstr(release, ".el"))
		return internf("kernel-debuginfo-%s", release);
	if (strstr(release, "-arch"))
		return "linux-headers";
	if (has_suffix(release, "-generic") || has_suffix(release, "-lowlatency") ||
	    has_suffix(release, "-aws") || has_suffix(release, "-azure") ||
	    has_suffix(release, "-gcp"))
		return internf("linux-image-%s-dbgsym", release);
	return internf("linux-image-%s-dbg", release);
}

const char *finder_no_vmlinux(const struct finder *finder)
{
	if (finder->guesses)
		return internf(
			"no debug file for this trace, which does not name its kernel; give --vmlinux FILE, or if it is of this machine, install %s%s%s",
			debug_package(finder->release), finder->rejected ? ". " : "",
			finder->rejected ?: "");
	return internf(
		"no debug file for Linux %s; install %s, or give --vmlinux FILE. Tried: %s%s%s",
		finder->release, debug_package(finder->release), join(&finder->tried, ", "),
		finder->rejected ? ". " : "", finder->rejected ?: "");
}

const char *finder_no_modules(const struct finder *finder, const string_list *names,
			      const char *rejected)
{
	return internf(
		"no debug file for the module%s %s; install %s, or give --debug-dir DIR. Searched: %s%s%s",
		plural(names->nr), join(names, ", "), debug_package(finder->release),
		join(&finder->module_dirs, ", "), rejected ? ". " : "", rejected ?: "");
}

/**
 * visit_debug_files - give each object's debug file to @visit, until that fails
 * @missing: returns a note on the debug files that were not found, or NULL
 *
 * Goes on without a module's file, but fails without vmlinux's. @profile has a vmlinux.
 */
int visit_debug_files(const struct profile *profile, const struct debug_search *search,
		      bool with_vmlinux, debug_file_fn *visit, void *context, const char **missing)
{
	string_list lacking = {};
	struct finder finder;
	int err = 0;

	*missing = NULL;
	finder_init(&finder, search, profile);
	/* Even if it is not wanted, it tells where its modules are. */
	if (search->vmlinux && !with_vmlinux)
		debug_file_close(find_debug_file(&finder, profile,
						 profile_kernel(profile) - profile->objects.at));
	for (u32 i = 0; i < profile->objects.nr && !err; i++) {
		const struct object *object = &profile->objects.at[i];
		struct debug_file *file;

		if (object_is_vmlinux(object) && !with_vmlinux)
			continue;
		file = find_debug_file(&finder, profile, i);
		if (file) {
			err = visit(file, i, context);
		} else if (!object_is_vmlinux(object)) {
			vec_push(&lacking, object->name);
		} else if (search->vmlinux) {
			err = -1;
		} else {
			*missing = finder_no_vmlinux(&finder);
			err = fail("%s", *missing);
		}
		debug_file_close(file);
	}
	if (!err && lacking.nr)
		*missing = finder_no_modules(&finder, &lacking, NULL);
	vec_free(&lacking);
	finder_free(&finder);
	return err;
}
