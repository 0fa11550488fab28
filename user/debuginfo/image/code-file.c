// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "debuginfo/elf-notes.h"
#include "debuginfo/image/boot-image.h"
#include "debuginfo/image/code-cache.h"
#include "debuginfo/image/code-file.h"
#include "debuginfo/image/kcore.h"
#include "debuginfo/image/place-functions.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

#define BANNER "Linux version "
#define MAX_BANNER 512

/* Since Linux 6.1 the image also has a draft of the banner, without the build's number. */
static const char *find_banner(const struct kernel_image *image)
{
	struct bytes rest = image_bytes_between(image, "__start_rodata", "__stop_notes");

	while (rest.at && (rest.at = memmem(rest.at, bytes_left(&rest), BANNER, strlen(BANNER)))) {
		const char *text = take_string(&rest), *number = strstr(text, " #");

		if (number && isdigit((u8)number[2]) && strlen(text) < MAX_BANNER)
			return intern_len(text, strcspn(text, "\n"));
	}
	return NULL;
}

/* kallsyms has no sizes, so a function is taken to reach up to the next symbol. */
static void add_text(struct debug_file *file, const struct kernel_image *image, const char *start,
		     const char *stop, bool init)
{
	struct bytes code = image_bytes_between(image, start, stop);
	u64 address = image_address_of(image, start), end = address + bytes_left(&code);

	if (!code.at)
		return;
	vec_push(&file->text,
		 { init, .size = bytes_left(&code), .address = address, .code = code.at });
	for (u32 i = 0, next = 0; i < image->symbols.nr; i++) {
		const struct image_symbol *symbol = &image->symbols.at[i];
		u64 size;

		while (next < image->symbols.nr &&
		       image->symbols.at[next].address <= symbol->address)
			next++;
		if (symbol->address < address || symbol->address >= end ||
		    is_marker_symbol(symbol->name))
			continue;
		size = (next < image->symbols.nr ? MIN(image->symbols.at[next].address, end) :
						   end) -
		       symbol->address;
		vec_push(&file->symbols,
			 { symbol->address, is_section_label(symbol->name) ? 0 : size, symbol->name,
			   symbol->type != 't' });
	}
}

/* Takes the memory of @image over. */
static int fill_from_image(struct debug_file *file, struct kernel_image *image)
{
	__autofree anchor_list anchors = {};

	file->arch = arch_of_machine(image->elf_machine);
	add_text(file, image, "_stext", "_etext", false);
	add_text(file, image, "_sinittext", "_einittext", true);
	if (!file->arch || !file->symbols.nr)
		return fail(
			"%s has no code for x86-64 or arm64; take the vmlinux from the debug package",
			file->path);
	debug_file_sort_symbols(file);
	file->build_id =
		build_id_in_notes(image_bytes_between(image, "__start_notes", "__stop_notes"));
	file->banner = find_banner(image);
	file->btf = image_bytes_between(image, "__start_BTF", "__stop_BTF");
	anchors = anchors_of_image(image);
	place_functions(file, &anchors, NULL);
	file->mapping = image->mapping;
	image->mapping = (struct bytes){};
	return 0;
}

struct debug_file *code_file_of_image(const char *path)
{
	__cleanup(image_free) struct kernel_image image = {};
	struct debug_file *file = debug_file_new(path);

	if (code_cache_load(file))
		return file;
	if (boot_image_read(&image, path) || fill_from_image(file, &image)) {
		debug_file_close(file);
		return NULL;
	}
	code_cache_save(file);
	return file;
}

/* This is not cached, since its addresses are the running kernel's secret. */
struct debug_file *code_file_of_kcore(void)
{
	__cleanup(image_free) struct kernel_image image = {};
	struct debug_file *file = debug_file_new(KCORE);

	file->is_patched = true;
	if (!kcore_read(&image) && !fill_from_image(file, &image))
		return file;
	debug_file_close(file);
	return NULL;
}

/* A module of the kernel's tree is installed in lib/modules/RELEASE/kernel/ITS-DIRECTORY. */
static const char *installed_dir(const char *path)
{
	__autofree char *whole = realpath(path, NULL);
	const char *release = whole ? strstr(whole, "/lib/modules/") : NULL;
	const char *rest = release ? strchr(release + strlen("/lib/modules/"), '/') : NULL;

	rest = rest ? skip_prefix(rest, "/kernel/") : NULL;
	return rest && strchr(rest, '/') ? internf("%s/", path_dir(rest)) : NULL;
}

void code_file_place_module(struct debug_file *module)
{
	__autofree anchor_list anchors = anchors_of_module(module);

	place_functions(module, &anchors, installed_dir(module->path));
}
