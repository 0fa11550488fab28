/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds one compilation unit of DWARF in memory, for libdw to read. */
#ifndef KMAG_DEBUGINFO_BTF_DWARF_WRITER_H
#define KMAG_DEBUGINFO_BTF_DWARF_WRITER_H

#include <elfutils/libdw.h>

#include "debuginfo/bytes.h"
#include "util/keymap.h"

/* The attributes of an entry. One that is 0 or NULL is left out, unless a flag says otherwise. */
struct die_fields {
	int tag;
	bool has_children; /* end them with dwarf_writer_end_children() */
	const char *name, *description;
	u32 type; /* the label of another entry, which may come later */
	u64 byte_size, encoding, bit_size, low_pc;
	bool is_declaration;
	/* These three are written for a member, a subrange and an enumerator. */
	u64 bit_offset, count;
	s64 value;
	struct bytes location;
};

struct type_reference {
	u32 position, label;
};

typedef VEC(u8) byte_list;

struct dwarf_writer {
	byte_list info, abbreviations;
	struct keymap forms; /* an abbreviation for each tag and set of attributes */
	index_list positions; /* for each label, that of its entry; 0 while it has none */
	VEC(struct type_reference) references;
};

/* A unit that has been built. A zeroed one is closed. */
struct memory_unit {
	void *image;
	Elf *elf;
	Dwarf *dwarf;
	Dwarf_Die root;
};

void dwarf_writer_start(struct dwarf_writer *writer);
void dwarf_writer_label(struct dwarf_writer *writer, u32 label);
void dwarf_writer_add(struct dwarf_writer *writer, struct die_fields fields);
void dwarf_writer_end_children(struct dwarf_writer *writer);

/* Frees @writer. The caller closes @unit, also after a failure. */
int dwarf_writer_finish(struct dwarf_writer *writer, struct memory_unit *unit);

static inline bool dwarf_writer_has(const struct dwarf_writer *writer, u32 label)
{
	return label < writer->positions.nr && writer->positions.at[label];
}

static inline void memory_unit_close(struct memory_unit *unit)
{
	dwarf_end(unit->dwarf);
	elf_end(unit->elf);
	free(unit->image);
	*unit = (struct memory_unit){};
}

#endif
