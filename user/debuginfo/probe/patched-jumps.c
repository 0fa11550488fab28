// SPDX-License-Identifier: GPL-2.0-only
/*
 * On x86-64 and arm64, struct jump_entry and struct exception_table_entry both start with two
 * 32-bit offsets, each from its own address: to the instruction, and to where it may lead.
 */
#include <gelf.h>

#include "debuginfo/probe/patched-jumps.h"

#define OFFSET_SIZE 4

static const struct jump_table {
	const char *section; /* in a module */
	const char *start, *stop; /* the symbols around it in vmlinux */
	u32 entry_size;
} tables[] = {
	{ "__jump_table", "__start___jump_table", "__stop___jump_table", 16 },
	{ "__ex_table", "__start___ex_table", "__stop___ex_table", 12 },
};

static int jump_cmp(const void *left, const void *right)
{
	const struct patched_jump *a = left, *b = right;

	return CMP(a->from, b->from);
}

static bool find_symbol(const struct debug_file *file, const char *name, GElf_Sym *symbol)
{
	/* The linker script's symbols are global, and those come last. */
	for (int i = dwfl_module_getsymtab(file->module); --i > 0;)
		if (streq(dwfl_module_getsym(file->module, i, symbol, NULL) ?: "", name))
			return true;
	return false;
}

static u64 take_relative(struct bytes *entry, u64 address)
{
	return address + (int32_t)take_uint(entry, OFFSET_SIZE);
}

static void read_linked(patched_jump_list *jumps, const struct debug_file *file,
			const struct jump_table *table)
{
	GElf_Sym start, stop;
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	Elf_Data *data;

	if (!find_symbol(file, table->start, &start) || !find_symbol(file, table->stop, &stop))
		return;
	while ((section = elf_nextscn(file->elf, section)) &&
	       !(gelf_getshdr(section, &header) &&
		 start.st_value - header.sh_addr < header.sh_size))
		;
	data = section ? elf_rawdata(section, NULL) : NULL;
	if (!data || !data->d_buf || stop.st_value - header.sh_addr > data->d_size)
		return;
	for (u64 at = start.st_value; at + table->entry_size <= stop.st_value;
	     at += table->entry_size) {
		const u8 *first = (const u8 *)data->d_buf + (at - header.sh_addr);
		struct bytes entry = { first, first + table->entry_size };
		u64 from = take_relative(&entry, at);

		vec_push(jumps, { from, take_relative(&entry, at + OFFSET_SIZE) });
	}
}

/* Returns the address that @rela refers to, or 0. */
static u64 relocation_target(const struct debug_file *file, Elf_Data *symbols,
			     const GElf_Rela *rela)
{
	GElf_Shdr home;
	GElf_Sym symbol;

	if (!gelf_getsym(symbols, GELF_R_SYM(rela->r_info), &symbol) ||
	    !gelf_getshdr(elf_getscn(file->elf, symbol.st_shndx), &home))
		return 0;
	return home.sh_addr + symbol.st_value + rela->r_addend;
}

static void read_relocations(patched_jump_list *jumps, const struct debug_file *file,
			     Elf_Scn *section, const GElf_Shdr *header, u32 entry_size)
{
	Elf_Data *symbols = elf_getdata(elf_getscn(file->elf, header->sh_link), NULL);
	Elf_Data *data = elf_getdata(section, NULL);
	__cleanup(keymap_free) struct keymap entries = {};
	u32 first = jumps->nr;
	GElf_Rela rela;

	for (int i = 0; data && symbols && gelf_getrela(data, i, &rela); i++) {
		u32 id = first + keymap_add(&entries, KEY(rela.r_offset / entry_size));

		while (id >= jumps->nr)
			vec_push(jumps, {});
		if (rela.r_offset % entry_size == 0)
			jumps->at[id].from = relocation_target(file, symbols, &rela);
		else if (rela.r_offset % entry_size == OFFSET_SIZE)
			jumps->at[id].to = relocation_target(file, symbols, &rela);
	}
}

/* In a module, the offsets are still relocations. */
static void read_unlinked(patched_jump_list *jumps, const struct debug_file *file,
			  const struct jump_table *table)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header, relocated;
	size_t names;

	if (elf_getshdrstrndx(file->elf, &names))
		return;
	while ((section = elf_nextscn(file->elf, section)))
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
		    gelf_getshdr(elf_getscn(file->elf, header.sh_info), &relocated) &&
		    streq(elf_strptr(file->elf, names, relocated.sh_name) ?: "", table->section))
			read_relocations(jumps, file, section, &header, table->entry_size);
}

/* The caller frees the list. */
patched_jump_list read_patched_jumps(const struct debug_file *file)
{
	patched_jump_list jumps = {};

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		(file->is_module ? read_unlinked : read_linked)(&jumps, file, &tables[i]);
	vec_sort(&jumps, jump_cmp);
	return jumps;
}

/* Returns where the instruction at @address may jump to, or 0. */
u64 patched_jump_from(const patched_jump_list *jumps, u64 address)
{
	const struct patched_jump wanted = { address };
	const struct patched_jump *jump =
		jumps->nr ? bsearch(&wanted, jumps->at, jumps->nr, sizeof(wanted), jump_cmp) : NULL;

	return jump ? jump->to : 0;
}
