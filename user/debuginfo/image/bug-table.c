// SPDX-License-Identifier: GPL-2.0-only
#include <gelf.h>

#include "debuginfo/image/bug-table.h"
#include "debuginfo/source-path.h"
#include "util/intern.h"

/* The forms of struct bug_entry. It starts with the distance to its code. */
static const struct entry_form {
	u32 size;
	u32 file; /* where the distance to the file's name lies */
	u32 origin; /* from where that counts */
} forms[] = {
	{ 12, 4, 0 }, /* until Linux 5.18 */
	{ 12, 4, 4 },
	{ 16, 8, 8 }, /* with the message's format: x86-64 since 6.19 */
};

static void add_anchor(anchor_list *anchors, u64 address, const char *text)
{
	/* CONFIG_DEBUG_BUGVERBOSE_DETAILED puts "[CONDITION] " before the name. */
	if (*text == '[' && strrchr(text, ' '))
		text = strrchr(text, ' ') + 1;
	if (has_suffix(text, ".c") || has_suffix(text, ".h"))
		vec_push(anchors, { address, intern(text) });
}

static void keep_c_files(anchor_list *anchors)
{
	const char *root = NULL;
	u32 nr = 0;

	vec_for_each(anchor, anchors)
		root = root ?: path_tree_root(anchor->file);
	vec_for_each(anchor, anchors)
		if (has_suffix(anchor->file, ".c"))
			anchors->at[nr++] =
				(struct source_anchor){ anchor->address,
							path_in_tree(anchor->file, root, NULL) };
	anchors->nr = nr;
}

static s64 distance_at(struct bytes table, u64 position)
{
	table = bytes_from(table, position);
	return (int32_t)take_uint(&table, 4);
}

/* Returns how many of the names start a string, as nearly all do if @form is the right one. */
static u32 read_entries(const struct kernel_image *image, const struct entry_form *form,
			anchor_list *anchors)
{
	struct bytes table =
		image_bytes_between(image, "__start___bug_table", "__stop___bug_table");
	u64 start = image_address_of(image, "__start___bug_table");
	u32 nr_whole = 0;

	for (u64 at = 0; at + form->size <= bytes_left(&table); at += form->size) {
		u64 name = start + at + form->origin + distance_at(table, at + form->file);
		struct bytes text = image_bytes_at(image, name - 1);
		bool is_whole = !take_u8(&text);
		u32 nr = anchors->nr;

		add_anchor(anchors, start + at + distance_at(table, at), take_string(&text));
		nr_whole += is_whole && anchors->nr > nr;
	}
	return nr_whole;
}

anchor_list anchors_of_image(const struct kernel_image *image)
{
	anchor_list best = {};
	u32 most = 0;

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		anchor_list anchors = {};
		u32 nr = read_entries(image, &forms[i], &anchors);

		free(nr > most ? best.at : anchors.at);
		if (nr > most)
			best = anchors;
		most = MAX(most, nr);
	}
	keep_c_files(&best);
	return best;
}

/* Until Linux 5.18 a relocation points a few bytes into the name. */
static const char *string_around(Elf_Scn *section, u64 offset)
{
	struct bytes strings = section_bytes(section);

	if (offset >= bytes_left(&strings))
		return "";
	while (offset && strings.at[offset - 1])
		offset--;
	strings = bytes_from(strings, offset);
	return take_string(&strings);
}

/* A module's table is empty until it is loaded. Its relocations name each entry's code and file. */
anchor_list anchors_of_module(const struct debug_file *module)
{
	Elf_Scn *section = debug_file_section(module, ".rela__bug_table");
	Elf_Data *relocations = NULL, *symbols = NULL;
	anchor_list anchors = {};
	GElf_Shdr header;
	GElf_Rela rela;
	GElf_Sym symbol;
	u64 code = 0;

	if (section && gelf_getshdr(section, &header)) {
		relocations = elf_getdata(section, NULL);
		symbols = elf_getdata(elf_getscn(module->elf, header.sh_link), NULL);
	}
	for (int i = 0; relocations && symbols && gelf_getrela(relocations, i, &rela) &&
			gelf_getsym(symbols, GELF_R_SYM(rela.r_info), &symbol);
	     i++) {
		section = elf_getscn(module->elf, symbol.st_shndx);
		if (!gelf_getshdr(section, &header))
			continue;
		if (header.sh_flags & SHF_EXECINSTR)
			code = header.sh_addr + symbol.st_value + rela.r_addend;
		else
			add_anchor(&anchors, code,
				   string_around(section, symbol.st_value + rela.r_addend));
	}
	keep_c_files(&anchors);
	return anchors;
}
