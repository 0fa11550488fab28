// SPDX-License-Identifier: GPL-2.0-only
#include <fts.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "debuginfo/debug-finder.h"
#include "debuginfo/debuginfod.h"
#include "debuginfo/image/code-file.h"
#include "debuginfo/image/kcore.h"
#include "debuginfo/verify-build.h"
#include "model/caption.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/own-paths.h"
#include "util/text.h"

#define NO_RELEASE "unknown"

/* A path below a root directory, with the kernel's release between the two parts. */
struct path_pattern {
	const char *before, *after;
};

static const struct path_pattern vmlinux_patterns[] = {
	{ "usr/lib/debug/boot/vmlinux-", "" }, /* Debian, Ubuntu */
	{ "usr/lib/debug/lib/modules/", "/vmlinux" }, /* Fedora, Debian's 7.x */
	{ "usr/lib/modules/", "/build/vmlinux" }, /* Arch */
	{ "lib/modules/", "/build/vmlinux" }, /* after "make modules_install" */
};

/* These are tried only below a --debug-dir, which may be a copy of /usr/lib/debug. */
static const struct path_pattern debug_dir_patterns[] = {
	{ "vmlinux-", "" },
	{ "boot/vmlinux-", "" },
	{ "lib/modules/", "/vmlinux" },
};

static const struct path_pattern image_patterns[] = {
	{ "boot/vmlinuz-", "" }, /* Debian, Ubuntu */
	{ "usr/lib/modules/", "/vmlinuz" }, /* Arch, Fedora, Debian's 7.x */
	{ "lib/modules/", "/vmlinuz" },
};

/* These are tried only below a --debug-dir, which may be a copy of /boot. */
static const struct path_pattern boot_dir_patterns[] = {
	{ "vmlinuz-", "" },
	{ "", "/vmlinuz" },
};

static const struct path_pattern module_patterns[] = {
	{ "usr/lib/debug/lib/modules/", "" },
	{ "usr/lib/debug/usr/lib/modules/", "" },
	{ "lib/modules/", "" },
};

static const char *path_below(const char *root, const char *path)
{
	return internf("%s%s%s", root, has_suffix(root, "/") ? "" : "/", path);
}

static const char *expand_pattern(const struct debug_finder *finder, const char *root,
				  struct path_pattern pattern)
{
	return path_below(root, internf("%s%s%s", pattern.before, finder->release, pattern.after));
}

static void set_release(struct debug_finder *finder, const char *release)
{
	/* The release is untrusted input, and must not lead out of the searched directories. */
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
		for (size_t i = 0; i < ARRAY_SIZE(module_patterns); i++)
			vec_push(&finder->module_dirs,
				 expand_pattern(finder, *root, module_patterns[i]));
}

/*
 * Other tracers' output seldom names its kernel. It was usually taken on the machine that reads
 * it, so the running kernel is assumed.
 */
void finder_init(struct debug_finder *finder, const struct debug_search *search,
		 const struct profile *profile)
{
	const char *release = profile_kernel(profile)->release;
	struct utsname running;

	*finder = (struct debug_finder){ .search = search };
	finder->release_is_guessed = !release && profile->tracer && !uname(&running);
	set_release(finder, finder->release_is_guessed ? intern(running.release) : release);
}

void finder_free(struct debug_finder *finder)
{
	vec_free(&finder->tried);
	vec_free(&finder->roots);
	vec_free(&finder->module_dirs);
	vec_free(&finder->module_files);
}

/* The search for one object's file. Each try_*() does nothing once @file is set. */
struct object_lookup {
	struct debug_finder *finder;
	const struct profile *profile;
	u32 object;
	const char *build_id; /* from the recording, or else from a stripped file that was found */
	struct debug_file *file;
	string_list stripped; /* the files of a kernel that were found, but have no DWARF */
	struct debug_file *code; /* the first such file of a module that is of the right build */
};

/* Returns @file, which may be NULL, if it is of the recorded build. Otherwise closes it. */
static struct debug_file *keep_if_right(struct object_lookup *lookup, struct debug_file *file)
{
	if (!file || !debug_file_verify(file, lookup->profile, lookup->object))
		return file;
	if (!lookup->finder->rejected)
		lookup->finder->rejected = intern(last_error());
	debug_file_close(file);
	return NULL;
}

static void try_file(struct object_lookup *lookup, const char *path, struct debug_link *link)
{
	struct debug_file *file;

	*link = (struct debug_link){};
	if (lookup->file || !path)
		return;
	vec_push(&lookup->finder->tried, path);
	if (access(path, F_OK))
		return;

	file = debug_file_open(path, link);
	if (file && file->dwarf) {
		lookup->file = keep_if_right(lookup, file);
	} else if (file && file->is_module && !lookup->code &&
		   !debug_file_verify(file, lookup->profile, lookup->object)) {
		lookup->code = file;
	} else {
		if (!file || !file->is_module)
			add_once(&lookup->stripped, intern(path));
		debug_file_close(file);
	}
}

static void try_build_id(struct object_lookup *lookup, const char *id)
{
	const char *name = internf(".build-id/%.2s/%s.debug", id, id + 2);
	struct debug_link unused;

	vec_for_each(root, &lookup->finder->roots) {
		try_file(lookup, path_below(path_below(*root, "usr/lib/debug"), name), &unused);
		if (lookup->finder->search->dirs.nr)
			try_file(lookup, path_below(*root, name), &unused);
	}
}

/* Tries @path and, if that is stripped, its separate debug file, by debug link and by build id. */
static void try_path(struct object_lookup *lookup, const char *path)
{
	struct debug_link link, unused;

	try_file(lookup, path, &link);
	if (link.name) {
		try_file(lookup, path_below(path_dir(path), path_base(link.name)), &unused);
		try_file(lookup,
			 path_below(path_below(path_dir(path), ".debug"), path_base(link.name)),
			 &unused);
	}
	if (link.build_id)
		try_build_id(lookup, link.build_id);
	lookup->build_id = lookup->build_id ?: link.build_id;
}

static void try_patterns(struct object_lookup *lookup, const char *root,
			 const struct path_pattern *patterns, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		try_path(lookup, expand_pattern(lookup->finder, root, patterns[i]));
}

static void try_vmlinux(struct object_lookup *lookup)
{
	const char *build_dir = getenv("KBUILD_OUTPUT");
	bool given = lookup->finder->search->dirs.nr;

	vec_for_each(root, &lookup->finder->roots) {
		if (given) {
			try_path(lookup, path_below(*root, VMLINUX));
			try_patterns(lookup, *root, debug_dir_patterns,
				     ARRAY_SIZE(debug_dir_patterns));
		}
		try_patterns(lookup, *root, vmlinux_patterns, ARRAY_SIZE(vmlinux_patterns));
	}
	if (given)
		return;
	try_path(lookup, "./" VMLINUX);
	if (build_dir)
		try_path(lookup, path_below(build_dir, VMLINUX));
}

static void try_image(struct object_lookup *lookup, const char *path)
{
	if (!lookup->file && !access(path, R_OK))
		lookup->file = keep_if_right(lookup, code_file_of_image(path));
}

static bool is_running(const struct object *kernel)
{
	struct utsname running;

	return !uname(&running) && kernel->release && streq(kernel->release, running.release) &&
	       streq(kernel->version, running.version);
}

/* Looks for the code of a kernel whose DWARF was not found. */
static void try_images(struct object_lookup *lookup)
{
	const struct debug_finder *finder = lookup->finder;
	bool given = finder->search->dirs.nr;

	vec_for_each(path, &lookup->stripped)
		try_image(lookup, *path);
	if (finder->search->vmlinux)
		return;
	vec_for_each(root, &finder->roots) {
		for (size_t i = 0; i < ARRAY_SIZE(image_patterns); i++)
			try_image(lookup, expand_pattern(finder, *root, image_patterns[i]));
		for (size_t i = 0; given && i < ARRAY_SIZE(boot_dir_patterns); i++)
			try_image(lookup, expand_pattern(finder, *root, boot_dir_patterns[i]));
	}
	if (!lookup->file && !given && is_running(&lookup->profile->objects.at[lookup->object]))
		lookup->file = keep_if_right(lookup, code_file_of_kcore());
}

/* Returns the length of NAME in NAME.ko, NAME.ko.xz, NAME.ko.debug and the like, or else 0. */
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

static void list_modules(struct debug_finder *finder, const char *dir)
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

/* Returns the name of the module in @path as the kernel spells it, with _ for -. */
const char *module_name_of(const char *path)
{
	__autofree char *name = strreplace(xstrdup(path_base(path)), '-', '_');

	return intern_len(name, module_name_len(name));
}

/* Returns the build id of the module in @path, or NULL. */
const char *module_build_id(const char *path)
{
	struct debug_link link;
	struct debug_file *file = debug_file_open(path, &link);
	const char *id = file ? file->build_id : link.build_id;

	debug_file_close(file);
	return id;
}

/*
 * Returns the path of module file number @index, or NULL past the last. Directories are listed
 * only when needed, since one may be a whole kernel tree.
 */
const char *finder_module_file(struct debug_finder *finder, u32 index)
{
	while (index >= finder->module_files.nr && finder->nr_listed < finder->module_dirs.nr)
		list_modules(finder, finder->module_dirs.at[finder->nr_listed++]);
	return index < finder->module_files.nr ? finder->module_files.at[index] : NULL;
}

static void try_module(struct object_lookup *lookup, const char *name)
{
	struct debug_finder *finder = lookup->finder;
	const char *path;

	vec_for_each(loaded, &finder->search->module_files)
		if (module_name_of(*loaded) == name)
			try_path(lookup, *loaded);
	if (!finder->search->dirs.nr && !strchr(name, '/'))
		try_path(lookup, internf("./%s.ko", name));

	for (u32 i = 0; !lookup->file && (path = finder_module_file(finder, i)); i++)
		if (module_name_of(path) == name)
			try_path(lookup, path);
}

static void try_given_vmlinux(struct object_lookup *lookup, bool takes_code)
{
	const char *path = lookup->finder->search->vmlinux;
	struct debug_link link;

	try_path(lookup, path);
	if (takes_code)
		try_images(lookup);
	if (lookup->finder->rejected)
		set_error("%s. Give --vmlinux the file of the kernel that ran",
			  lookup->finder->rejected);
	else if (!lookup->file) /* open it again, only to set the error */
		debug_file_close(takes_code ? code_file_of_image(path) :
					      debug_file_open(path, &link));
}

/*
 * Also searches for modules near @vmlinux, where a build tree and Fedora's debug package have
 * them.
 */
static void add_modules_beside(struct debug_finder *finder, const char *vmlinux)
{
	const char *dir = path_dir(vmlinux);

	if (access(path_below(dir, "modules.order"), F_OK) == 0 || has_suffix(dir, finder->release))
		vec_push(&finder->module_dirs, dir);
	else if (has_suffix(dir, "/boot"))
		vec_push(&finder->module_dirs,
			 expand_pattern(finder, path_dir(dir),
					(struct path_pattern){ "lib/modules/", "" }));
}

/* Takes the release from the @vmlinux that was found, so as to search for its modules. */
static void adopt_release(struct debug_finder *finder, const struct debug_file *vmlinux)
{
	const char *release = skip_prefix(vmlinux->banner ?: "", "Linux version ");

	if (finder->release_is_guessed && !finder->search->vmlinux && !finder->search->dirs.nr)
		note("the trace does not name its kernel, so sources are those of %s; if it is of another, give --vmlinux FILE",
		     vmlinux->path);
	if (release)
		set_release(finder, intern_len(release, strcspn(release, " ")));
	finder->release_is_guessed = false;
}

static struct debug_file *find_file(struct debug_finder *finder, const struct profile *profile,
				    u32 id, bool takes_code)
{
	const struct object *object = &profile->objects.at[id];
	struct object_lookup lookup = { finder, profile, id, object->build_id };
	bool is_vmlinux = object_is_vmlinux(object);

	finder->tried.nr = 0;
	finder->rejected = NULL;
	if (is_vmlinux && finder->search->vmlinux) {
		try_given_vmlinux(&lookup, takes_code);
	} else {
		if (object->build_id)
			try_build_id(&lookup, object->build_id);
		if (is_vmlinux)
			try_vmlinux(&lookup);
		else
			try_module(&lookup, object->name);
		if (!lookup.file && lookup.build_id)
			try_path(&lookup, fetch_debug_file(object->name, lookup.build_id));
		if (is_vmlinux && takes_code)
			try_images(&lookup);
	}
	if (!is_vmlinux && takes_code && !lookup.file && lookup.code) {
		lookup.file = lookup.code;
		code_file_place_module(lookup.file);
	} else {
		debug_file_close(lookup.code);
	}
	vec_free(&lookup.stripped);
	if (is_vmlinux && lookup.file &&
	    (finder->release_is_guessed || streq(finder->release, NO_RELEASE)))
		adopt_release(finder, lookup.file);
	if (is_vmlinux && lookup.file)
		add_modules_beside(finder, lookup.file->path);
	return lookup.file;
}

/*
 * Returns the open and verified debug file of object @id, or NULL. If the file that --vmlinux
 * names is unusable, it also sets the error.
 */
struct debug_file *find_debug_file(struct debug_finder *finder, const struct profile *profile,
				   u32 id)
{
	return find_file(finder, profile, id, false);
}

/* As find_debug_file(), but makes do with a code file if there is no DWARF. */
struct debug_file *find_debug_or_code_file(struct debug_finder *finder,
					   const struct profile *profile, u32 id)
{
	const struct debug_search *search = finder->search;

	/* Every machine has a boot image, so one is no sign that a nameless trace is of this machine. */
	return find_file(finder, profile, id,
			 !finder->release_is_guessed || search->vmlinux || search->dirs.nr);
}

/* Returns the package to install, guessing the distribution from the form of @release. */
const char *debug_package(const char *release)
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

/* Ends a message with what to do. @rejected, or NULL, says why a file that was found is no use. */
static const char *with_cure(const struct debug_finder *finder, const char *text,
			     const char *option, const char *rejected)
{
	return internf("%s; install %s%s, give %s, or see kmag doctor%s%s", text,
		       debug_package(finder->release),
		       finder->release_is_guessed ? " if it is of this machine" : "", option,
		       rejected ? ". " : "", rejected ?: "");
}

const char *finder_no_vmlinux(const struct debug_finder *finder)
{
	return with_cure(finder,
			 finder->release_is_guessed ?
				 "no debug file for this trace, which does not name its kernel" :
				 internf("no debug file for Linux %s", finder->release),
			 "--vmlinux FILE", finder->rejected);
}

const char *finder_no_modules(const struct debug_finder *finder, const string_list *names,
			      const char *rejected)
{
	return with_cure(finder,
			 internf("no debug file for the module%s %s", plural(names->nr),
				 join_some(names, ", ", MAX_OBJECTS_NAMED)),
			 "--debug-dir DIR", rejected);
}
