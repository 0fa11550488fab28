// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/by-name.h"
#include "debuginfo/machine-code.h"
#include "debuginfo/symbol-lookup.h"
#include "debuginfo/verify-build.h"
#include "model/match.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

#define SITES_TO_CHECK 200

static bool has_call_ending(struct debug_file *file, const struct elf_symbol *symbol, u32 offset)
{
	struct function_body body = {};
	bool found = false;

	if (!code_read(file, symbol, &body))
		found = offset <= symbol->size || !symbol->size;
	vec_for_each(branch, &body.branches)
		found |= branch->end == symbol->address + offset;
	vec_free(&body.branches);
	return found;
}

/*
 * Do at least about half of the recorded return addresses follow a call instruction? In another
 * build few do. Not all can be required to, since an interrupted address follows no call either.
 */
static bool offsets_fit(struct debug_file *file, const struct profile *profile, u32 object)
{
	u32 nr = 0, nr_fit = 0;

	vec_for_each(site, &profile->sites) {
		const struct function *function = &profile->functions.at[site->function];
		symbol_list symbols;

		if (!site->offset || !needs_location(function, object) || nr == SITES_TO_CHECK)
			continue;
		symbols = debug_file_symbols_named(file, function->name);
		if (symbols.nr == 1) {
			nr++;
			nr_fit += has_call_ending(file, symbols.at[0], site->offset);
		}
		vec_free(&symbols);
	}
	return 2 * nr_fit + 1 >= nr;
}

static bool has_function(const struct debug_file *file, const struct function *function)
{
	u64 address = debug_file_address(file, function->entry);
	const struct elf_symbol *symbol = debug_file_symbol_at(file, address);

	/* A return address can point into the padding before the next function. */
	if (names_padding(function->name) || function->entry.offset == UNLOCATED)
		return true;
	for (; symbol && symbol >= file->symbols.at && symbol->address == address; symbol--) {
		const char *rest = skip_prefix(symbol->name, function->name);

		/* Some kernels leave clang's suffix out of kallsyms. */
		if (rest && (!*rest || skip_prefix(rest, ".llvm.")))
			return true;
	}
	return false;
}

/*
 * The anchor is the symbol from which offsets in vmlinux count. Another tracer's output has only
 * names and brings no anchor, so any unique symbol will do.
 */
static const char *choose_anchor(struct debug_file *file)
{
	if (debug_file_symbol_near(file, KMAG_ANCHOR_NAME, 0))
		return intern(KMAG_ANCHOR_NAME);
	vec_for_each(symbol, &file->symbols)
		if (symbol->is_global)
			return intern(symbol->name);
	return NULL;
}

static int match_kernel(struct debug_file *file, const struct object *object, bool by_name)
{
	const char *release = file->banner ? skip_prefix(file->banner, "Linux version ") : NULL;
	const struct elf_symbol *anchor;

	if (release && object->release &&
	    !(skip_prefix(release, internf("%s ", object->release)) &&
	      has_suffix(release, object->version)))
		return fail("its version differs");
	file->anchor_name = object->anchor ?: by_name ? choose_anchor(file) : NULL;
	anchor = file->anchor_name ? debug_file_symbol_near(file, file->anchor_name, 0) : NULL;
	if (!anchor)
		return fail("it lacks the recording's anchor symbol");
	file->anchor = anchor->address;
	return 0;
}

static int match(struct debug_file *file, const struct profile *profile, u32 id)
{
	const struct object *object = &profile->objects.at[id];

	if (file->is_module == object_is_vmlinux(object))
		return fail("it is %s module", file->is_module ? "a" : "no");
	if (object->build_id && file->build_id && object->build_id != file->build_id)
		return fail("its build id differs");
	if (!file->is_module && match_kernel(file, object, profile->tracer))
		return -1;
	vec_for_each(function, &profile->functions)
		if (function->entry.object == id && !has_function(file, function))
			return fail("it has no %s where the recording has", function->name);
	return offsets_fit(file, profile, id) ? 0 :
						fail("its calls are not at the trace's offsets");
}

static const char *describe_build(const char *name, const char *build_id)
{
	return build_id ? internf("%s, build id %s", name, build_id) : name;
}

/* Shortens "Linux version RELEASE (builder) (compiler) #1 SMP ..." to "RELEASE #1 SMP ...". */
static const char *short_banner(const char *banner)
{
	const char *release = skip_prefix(banner, "Linux version "), *version = strchr(banner, '#');

	if (!release || !version)
		return banner;
	return internf("%.*s %s", (int)strcspn(release, " "), release, version);
}

/*
 * Succeeds if @file is of the same build as the profile's object @id. Also sets the anchor of
 * @file, without which its addresses cannot be translated.
 */
int debug_file_verify(struct debug_file *file, const struct profile *profile, u32 id)
{
	const struct object *object = &profile->objects.at[id];
	const char *ran = object->name, *has = file->is_module ? "a module" : "a kernel";

	if (!match(file, profile, id))
		return 0;
	if (object->release)
		ran = *object->version ? internf("%s %s", object->release, object->version) :
					 object->release;
	else if (object_is_vmlinux(object) && profile->tracer)
		ran = "a kernel that it does not name";
	if (file->banner)
		has = short_banner(file->banner);
	return fail("%s is from another build, since %s: it is %s; the recording is of %s",
		    file->path, last_error(), describe_build(has, file->build_id),
		    describe_build(ran, object->build_id));
}
