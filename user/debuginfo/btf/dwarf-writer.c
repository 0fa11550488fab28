// SPDX-License-Identifier: GPL-2.0-only
#include <dwarf.h>

#include "debuginfo/btf/dwarf-writer.h"
#include "util/error.h"

#define DWARF_VERSION 4
#define UNIT_HEADER_SIZE 11

static void put_uint(byte_list *out, u64 value, u32 size)
{
	for (u32 i = 0; i < size; i++)
		vec_push(out, (u8)(value >> 8 * i));
}

static void put_leb(byte_list *out, u64 value)
{
	for (; value >= 0x80; value >>= 7)
		vec_push(out, (u8)(value | 0x80));
	vec_push(out, (u8)value);
}

static void put_bytes(byte_list *out, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		vec_push(out, ((const u8 *)bytes)[i]);
}

struct attribute_value {
	bool is_present;
	u32 name, form;
	u64 number;
	const void *bytes; /* @number of them */
};

static struct attribute_value text_value(u32 name, const char *text)
{
	return (struct attribute_value){ text && *text, name, DW_FORM_string,
					 text ? strlen(text) + 1 : 0, text };
}

static void put_value(struct dwarf_writer *writer, const struct attribute_value *value)
{
	if (value->form == DW_FORM_ref4)
		vec_push(&writer->references, { writer->info.nr, value->number });
	if (value->form == DW_FORM_udata || value->form == DW_FORM_exprloc)
		put_leb(&writer->info, value->number);
	else if (value->form != DW_FORM_string && value->form != DW_FORM_flag_present)
		put_uint(&writer->info, value->number, value->form == DW_FORM_ref4 ? 4 : 8);
	if (value->bytes)
		put_bytes(&writer->info, value->bytes, value->number);
}

static u32 abbreviation_for(struct dwarf_writer *writer, const struct die_fields *fields,
			    const struct attribute_value *values, size_t nr)
{
	byte_list *out = &writer->abbreviations;
	u32 present = 0, nr_before = writer->forms.keys.nr, code;

	for (size_t i = 0; i < nr; i++)
		present |= (u32)values[i].is_present << i;
	code = 1 + keymap_add(&writer->forms, KEY(fields->tag, fields->has_children, present));
	if (code <= nr_before)
		return code;
	put_leb(out, code);
	put_leb(out, fields->tag);
	put_leb(out, fields->has_children);
	for (size_t i = 0; i < nr; i++) {
		if (values[i].is_present) {
			put_leb(out, values[i].name);
			put_leb(out, values[i].form);
		}
	}
	put_uint(out, 0, 2);
	return code;
}

void dwarf_writer_add(struct dwarf_writer *writer, struct die_fields fields)
{
	const struct attribute_value values[] = {
		text_value(DW_AT_name, fields.name),
		text_value(DW_AT_description, fields.description),
		{ fields.type, DW_AT_type, DW_FORM_ref4, fields.type },
		{ fields.byte_size, DW_AT_byte_size, DW_FORM_udata, fields.byte_size },
		{ fields.encoding, DW_AT_encoding, DW_FORM_udata, fields.encoding },
		{ fields.bit_size, DW_AT_bit_size, DW_FORM_udata, fields.bit_size },
		{ fields.low_pc, DW_AT_low_pc, DW_FORM_addr, fields.low_pc },
		{ fields.is_declaration, DW_AT_declaration, DW_FORM_flag_present },
		{ fields.tag == DW_TAG_member, DW_AT_data_bit_offset, DW_FORM_udata,
		  fields.bit_offset },
		{ fields.tag == DW_TAG_subrange_type, DW_AT_count, DW_FORM_udata, fields.count },
		{ fields.tag == DW_TAG_enumerator, DW_AT_const_value, DW_FORM_data8, fields.value },
		{ fields.location.at, DW_AT_location, DW_FORM_exprloc, bytes_left(&fields.location),
		  fields.location.at },
	};

	put_leb(&writer->info, abbreviation_for(writer, &fields, values, ARRAY_SIZE(values)));
	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		if (values[i].is_present)
			put_value(writer, &values[i]);
}

void dwarf_writer_end_children(struct dwarf_writer *writer)
{
	put_uint(&writer->info, 0, 1);
}

/* Gives the next entry a @label, which is not 0. */
void dwarf_writer_label(struct dwarf_writer *writer, u32 label)
{
	vec_extend(&writer->positions, label + 1);
	writer->positions.at[label] = writer->info.nr;
}

void dwarf_writer_start(struct dwarf_writer *writer)
{
	*writer = (struct dwarf_writer){};
	put_uint(&writer->info, 0, 4); /* the length, which is not known yet */
	put_uint(&writer->info, DWARF_VERSION, 2);
	put_uint(&writer->info, 0, 4); /* where its abbreviations start */
	put_uint(&writer->info, sizeof(u64), 1);
	dwarf_writer_add(writer, (struct die_fields){ DW_TAG_compile_unit, .has_children = true });
}

/* libdw reads only ELF files. */
static byte_list wrap_in_elf(const struct dwarf_writer *writer)
{
	static const char names[] = "\0.debug_info\0.debug_abbrev";
	Elf64_Shdr sections[] = {
		{},
		{ 0, SHT_STRTAB, .sh_size = sizeof(names) },
		{ 1, SHT_PROGBITS, .sh_size = writer->info.nr },
		{ 1 + sizeof(".debug_info"), SHT_PROGBITS, .sh_size = writer->abbreviations.nr },
	};
	const Elf64_Ehdr header = {
		{ ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
		ET_EXEC,
		.e_version = EV_CURRENT,
		.e_shoff = sizeof(header),
		.e_ehsize = sizeof(header),
		.e_shentsize = sizeof(*sections),
		.e_shnum = ARRAY_SIZE(sections),
		.e_shstrndx = 1,
	};
	byte_list image = {};

	sections[1].sh_offset = sizeof(header) + sizeof(sections);
	for (size_t i = 2; i < ARRAY_SIZE(sections); i++)
		sections[i].sh_offset = sections[i - 1].sh_offset + sections[i - 1].sh_size;
	put_bytes(&image, &header, sizeof(header));
	put_bytes(&image, sections, sizeof(sections));
	put_bytes(&image, names, sizeof(names));
	put_bytes(&image, writer->info.at, writer->info.nr);
	put_bytes(&image, writer->abbreviations.at, writer->abbreviations.nr);
	return image;
}

int dwarf_writer_finish(struct dwarf_writer *writer, struct memory_unit *unit)
{
	byte_list image;
	u32 length;

	dwarf_writer_end_children(writer);
	put_uint(&writer->abbreviations, 0, 1);
	length = writer->info.nr - sizeof(length);
	memcpy(writer->info.at, &length, sizeof(length));
	vec_for_each(reference, &writer->references)
		if (dwarf_writer_has(writer, reference->label))
			memcpy(writer->info.at + reference->position,
			       &writer->positions.at[reference->label], sizeof(u32));
	image = wrap_in_elf(writer);
	vec_free(&writer->info);
	vec_free(&writer->abbreviations);
	vec_free(&writer->positions);
	vec_free(&writer->references);
	keymap_free(&writer->forms);

	elf_version(EV_CURRENT);
	*unit = (struct memory_unit){ image.at, elf_memory((char *)image.at, image.nr) };
	unit->dwarf = dwarf_begin_elf(unit->elf, DWARF_C_READ, NULL);
	if (!unit->dwarf || !dwarf_offdie(unit->dwarf, UNIT_HEADER_SIZE, &unit->root))
		return fail("libdw cannot read the types from BTF: %s", dwarf_errmsg(-1));
	return 0;
}
