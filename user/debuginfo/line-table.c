// SPDX-License-Identifier: GPL-2.0-only
#include <dwarf.h>

#include "debuginfo/line-table.h"

struct line_header {
	const struct debug_file *file;
	struct bytes bytes;
	u32 offset_size;
};

struct form_value {
	u64 number;
	const char *text;
};

static struct form_value string_in(struct line_header *header, struct bytes section)
{
	section = bytes_from(section, take_uint(&header->bytes, header->offset_size));
	return (struct form_value){ .text = take_string(&section) };
}

static struct form_value take_value(struct line_header *header, u64 form)
{
	struct bytes *bytes = &header->bytes;

	switch (form) {
	case DW_FORM_string:
		return (struct form_value){ .text = take_string(bytes) };
	case DW_FORM_line_strp:
		return string_in(header, header->file->sections[DEBUG_LINE_STR]);
	case DW_FORM_strp:
		return string_in(header, header->file->sections[DEBUG_STR]);
	case DW_FORM_udata:
		return (struct form_value){ take_leb(bytes, false) };
	case DW_FORM_data1:
		return (struct form_value){ take_u8(bytes) };
	case DW_FORM_data2:
		return (struct form_value){ take_uint(bytes, 2) };
	case DW_FORM_data4:
		return (struct form_value){ take_uint(bytes, 4) };
	case DW_FORM_data8:
		return (struct form_value){ take_uint(bytes, 8) };
	case DW_FORM_data16:
		take_bytes(bytes, 16);
		break;
	case DW_FORM_block:
		take_bytes(bytes, take_leb(bytes, false));
		break;
	default:
		/* An unknown form has an unknown size, so nothing after it can be read. */
		take_bytes(bytes, UINT64_MAX);
	}
	return (struct form_value){};
}

static void add_file(struct line_table *table, const char *name, u64 dir)
{
	vec_push(&table->files, { name, dir < table->dirs.nr ? table->dirs.at[dir] : NULL });
}

/* Reads the directories or the files of DWARF 5, which start with a description of their fields. */
static void read_entries(struct line_table *table, struct line_header *header, bool are_dirs)
{
	u32 nr_fields = take_u8(&header->bytes);
	struct bytes fields = header->bytes;

	for (u32 i = 0; i < 2 * nr_fields; i++)
		take_leb(&header->bytes, false);
	for (u64 nr = take_leb(&header->bytes, false);
	     nr && nr_fields && bytes_left(&header->bytes); nr--) {
		struct bytes field = fields;
		const char *name = NULL;
		u64 dir = 0;

		for (u32 i = 0; i < nr_fields; i++) {
			u64 content = take_leb(&field, false);
			struct form_value value = take_value(header, take_leb(&field, false));

			if (content == DW_LNCT_path)
				name = value.text;
			else if (content == DW_LNCT_directory_index)
				dir = value.number;
		}
		if (are_dirs)
			vec_push(&table->dirs, name);
		else
			add_file(table, name, dir);
	}
}

/* Reads the directories and files of DWARF 2 to 4, which are both numbered from 1. */
static void read_old_entries(struct line_table *table, struct bytes *bytes)
{
	const char *name;

	vec_push(&table->dirs, NULL);
	while (*(name = take_string(bytes)))
		vec_push(&table->dirs, name);
	add_file(table, NULL, 0);
	while (*(name = take_string(bytes))) {
		add_file(table, name, take_leb(bytes, false));
		take_leb(bytes, false); /* the modification time */
		take_leb(bytes, false); /* the file's size */
	}
}

/* Reads the table's header at @offset in .debug_line. The caller frees @table, also on failure. */
bool line_table_open(struct line_table *table, const struct debug_file *file, u64 offset)
{
	struct bytes section = bytes_from(file->sections[DEBUG_LINE], offset);
	struct line_header header = { file };
	struct bytes unit = take_unit(&section, &header.offset_size);
	u64 version = take_uint(&unit, 2);

	*table = (struct line_table){};
	if (version < 2 || version > 5)
		return false;
	take_bytes(&unit, version >= 5 ? 2 : 0); /* address_size, segment_selector_size */
	header.bytes = take_bytes(&unit, take_uint(&unit, header.offset_size));

	table->min_insn_length = take_u8(&header.bytes);
	take_bytes(&header.bytes,
		   version >= 4 ? 2 : 1); /* maximum_operations_per_instruction, default_is_stmt */
	table->line_base = (int8_t)take_u8(&header.bytes);
	table->line_range = take_u8(&header.bytes);
	table->opcode_base = take_u8(&header.bytes);
	if (!table->line_range || !table->opcode_base ||
	    bytes_left(&header.bytes) < table->opcode_base)
		return false;
	table->operand_counts = take_bytes(&header.bytes, table->opcode_base - 1).at;
	table->program = unit;

	if (version >= 5) {
		read_entries(table, &header, true);
		read_entries(table, &header, false);
	} else {
		read_old_entries(table, &header.bytes);
	}
	return true;
}

struct line_row {
	u64 address, file;
	u32 line;
};

enum row_effect { NO_ROW, ROW, LAST_ROW };

static enum row_effect run_extended(struct bytes *program, struct line_row *row)
{
	struct bytes operation = take_bytes(program, take_leb(program, false));
	u8 opcode = take_u8(&operation);

	if (opcode == DW_LNE_set_address)
		row->address = take_uint(&operation, bytes_left(&operation));
	return opcode == DW_LNE_end_sequence ? LAST_ROW : NO_ROW;
}

static enum row_effect run_one(const struct line_table *table, struct bytes *program,
			       struct line_row *row)
{
	u32 opcode = take_u8(program);

	if (opcode >= table->opcode_base) {
		opcode -= table->opcode_base;
		row->address += opcode / table->line_range * table->min_insn_length;
		row->line += table->line_base + opcode % table->line_range;
		return ROW;
	}
	switch (opcode) {
	case 0:
		return run_extended(program, row);
	case DW_LNS_copy:
		return ROW;
	case DW_LNS_advance_pc:
		row->address += take_leb(program, false) * table->min_insn_length;
		break;
	case DW_LNS_advance_line:
		row->line += take_leb(program, true);
		break;
	case DW_LNS_set_file:
		row->file = take_leb(program, false);
		break;
	case DW_LNS_const_add_pc:
		row->address +=
			(255 - table->opcode_base) / table->line_range * table->min_insn_length;
		break;
	case DW_LNS_fixed_advance_pc:
		row->address += take_uint(program, 2);
		break;
	default:
		for (u32 i = 0; i < table->operand_counts[opcode - 1]; i++)
			take_leb(program, false);
	}
	return NO_ROW;
}

/* Runs the line program. Of several rows at one address, the last one counts. */
void line_table_run(const struct line_table *table, line_visitor *visit, void *context)
{
	const struct line_row first = { .file = 1, .line = 1 }, none = { .address = UINT64_MAX };
	struct bytes program = table->program;
	struct line_row row = first, previous = none;

	while (bytes_left(&program)) {
		enum row_effect effect = run_one(table, &program, &row);

		if (effect == NO_ROW)
			continue;
		if (previous.address < row.address)
			visit(context, previous.address, row.address, previous.file, previous.line);
		previous = effect == ROW ? row : none;
		if (effect == LAST_ROW)
			row = first;
	}
}

void line_table_free(struct line_table *table)
{
	vec_free(&table->dirs);
	vec_free(&table->files);
}
