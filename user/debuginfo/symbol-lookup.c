// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/symbol-lookup.h"
#include "util/intern.h"
#include "util/text.h"

/* Returns the last symbol at or below @address, or NULL. */
const struct elf_symbol *debug_file_symbol_at(const struct debug_file *file, u64 address)
{
	u32 nr = partition_point(i, file->symbols.nr, file->symbols.at[i].address <= address);

	return nr ? &file->symbols.at[nr - 1] : NULL;
}

/* Returns the names but @name of the function at @address, as "a,b"; or NULL if it has no others. */
const char *debug_file_aliases(const struct debug_file *file, u64 address, const char *name)
{
	const struct elf_symbol *last = debug_file_symbol_at(file, address);
	__autofree string_list names = {};

	/* A symbol without a size is a label, such as that of a section's start. */
	for (u32 i = last ? last - file->symbols.at + 1 : 0;
	     i-- && file->symbols.at[i].address == address;)
		if (file->symbols.at[i].size && !streq(file->symbols.at[i].name, name))
			vec_push(&names, intern(file->symbols.at[i].name));
	return names.nr ? join(&names, ",") : NULL;
}

/* Returns the symbol of the function that starts at @entry according to DWARF, or NULL. */
const struct elf_symbol *debug_file_symbol_for_entry(const struct debug_file *file, u64 entry)
{
	const struct elf_symbol *symbol = entry ? debug_file_symbol_at(file, entry) : NULL;
	u32 skip = file->arch ? file->arch->max_dwarf_skip : 0;

	return symbol && entry - symbol->address <= skip ? symbol : NULL;
}

/*
 * Returns an address that DWARF counts as part of the function whose symbol is at @start. See
 * max_dwarf_skip in struct arch.
 */
u64 debug_file_dwarf_address(const struct debug_file *file, u64 start)
{
	u32 skip = file->arch ? file->arch->max_dwarf_skip : 0;
	const struct elf_symbol *symbol = skip ? debug_file_symbol_at(file, start) : NULL;

	if (!symbol || symbol->address != start || !symbol->size)
		return start;
	return start + MIN(skip, symbol->size - 1);
}

static u32 first_slot(const char *name, u32 nr_slots)
{
	return elf_gnu_hash(name) * 2654435761U % nr_slots;
}

/* Returns all symbols called @name. The caller frees the list. */
symbol_list debug_file_symbols_named(struct debug_file *file, const char *name)
{
	u32 nr_slots = 2 * file->symbols.nr + 1, slot;
	symbol_list found = {};

	if (!file->by_name) {
		file->by_name = xcalloc(nr_slots, sizeof(*file->by_name));
		vec_for_each(symbol, &file->symbols) {
			for (slot = first_slot(symbol->name, nr_slots); file->by_name[slot];)
				slot = (slot + 1) % nr_slots;
			file->by_name[slot] = symbol - file->symbols.at + 1;
		}
	}
	for (slot = first_slot(name, nr_slots); file->by_name[slot]; slot = (slot + 1) % nr_slots)
		if (streq(file->symbols.at[file->by_name[slot] - 1].name, name))
			vec_push(&found, &file->symbols.at[file->by_name[slot] - 1]);
	return found;
}

/*
 * Returns the symbol called @name that is nearest to @address, or NULL. With an @address of 0 it
 * prefers a global symbol.
 */
const struct elf_symbol *debug_file_symbol_near(struct debug_file *file, const char *name,
						u64 address)
{
	symbol_list named = debug_file_symbols_named(file, name);
	const struct elf_symbol *best = NULL;

	vec_for_each(symbol, &named)
		if (!best || (address ? distance((*symbol)->address, address) <
						distance(best->address, address) :
					(*symbol)->is_global))
			best = *symbol;
	vec_free(&named);
	return best;
}
