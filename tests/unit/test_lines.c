// SPDX-License-Identifier: GPL-2.0-only
/* Tests the reader of DWARF line tables. line-text.h explains the form of the expected results. */
#include <dwarf.h>
#include <glob.h>
#include <stdio.h>

#include "unit.h"

#include "line-text.h"

#include "debuginfo/line-table.h"
#include "util/intern.h"
#include "util/text.h"

#define BYTES(...) bytes_at((const u8[]){ __VA_ARGS__ }, sizeof((const u8[]){ __VA_ARGS__ }))
/* The bytes of a string, including its NUL. */
#define TEXT(text) bytes_at(text, sizeof(text))

#define SET_ADDRESS(low, high) 0, 9, DW_LNE_set_address, low, high, 0, 0, 0, 0, 0, 0
#define END 0, 1, DW_LNE_end_sequence
/* Opcodes for a row that covers one byte, and then for the sequence's end. */
#define LAST_BYTE DW_LNS_copy, DW_LNS_advance_pc, 1, END
/* The special opcode that advances by @bytes and @lines, with the header of usual(). */
#define SPECIAL(bytes, lines) (13 + 14 * (bytes) + (lines) + 5)

static struct bytes bytes_at(const void *start, size_t size)
{
	return (struct bytes){ start, (const u8 *)start + size };
}

struct table {
	u32 version, offset_size;
	u8 step, line_range, opcode_base;
	int8_t line_base;
	struct bytes names, program;
};

static struct table usual(u32 version, u32 offset_size)
{
	static const char old_names[] = "src\0\0a.c\0\1\0\0";
	static const char names[] = "\1\1\x08\1src\0\1\1\x08\2a.c\0a.c";
	static const u8 program[] = { SET_ADDRESS(0, 0x10),
				      DW_LNS_copy,
				      SPECIAL(4, 2),
				      DW_LNS_advance_line,
				      0x80,
				      1,
				      SPECIAL(3, -1),
				      DW_LNS_advance_pc,
				      9,
				      END };

	return (struct table){ version,
			       offset_size,
			       .step = 1,
			       .line_base = -5,
			       .line_range = 14,
			       .opcode_base = 13,
			       .names = version < 5 ? TEXT(old_names) : TEXT(names),
			       .program = bytes_at(program, sizeof(program)) };
}

#define USUAL_RANGES "1000-1004 1:1 1004-1007 1:3 1007-1010 1:130 "

struct section {
	u8 data[1024];
	size_t size;
};

static void put(struct section *section, u64 value, u32 size)
{
	assert_in_range(section->size + size, 0, sizeof(section->data));
	for (u32 i = 0; i < size; i++)
		section->data[section->size++] = value >> 8 * i;
}

static void put_bytes(struct section *section, struct bytes bytes)
{
	for (const u8 *at = bytes.at; at < bytes.end; at++)
		put(section, *at, 1);
}

static void put_with_length(struct section *section, const struct section *part, u32 offset_size)
{
	put(section, part->size, offset_size);
	put_bytes(section, bytes_at(part->data, part->size));
}

static void put_table(struct section *section, struct table table)
{
	/* Operand counts of the standard opcodes, and of two that a vendor might add. */
	static const u8 operand_counts[255] = { 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 2, 0 };
	struct section header = {}, unit = {};

	put(&header, table.step, 1);
	put(&header, 1, table.version >= 4); /* maximum_operations_per_instruction */
	put_bytes(&header, BYTES(1, table.line_base, table.line_range, table.opcode_base));
	put_bytes(&header, bytes_at(operand_counts, MAX(table.opcode_base, 1) - 1));
	put_bytes(&header, table.names);

	put(&unit, table.version, 2);
	put(&unit, 8, table.version >= 5 ? 2 : 0); /* address_size, segment_selector_size */
	put_with_length(&unit, &header, table.offset_size);
	put_bytes(&unit, table.program);

	put(section, UINT32_MAX, table.offset_size - 4);
	put_with_length(section, &unit, table.offset_size);
}

struct result {
	bool opened;
	const char *files, *ranges;
};

static struct result result_of(struct line_text text)
{
	struct result result = { text.opened, intern(text.files), intern(text.ranges) };

	line_text_free(&text);
	return result;
}

static struct result read_at(const struct section *section, u64 offset)
{
	/* The last string in .debug_line_str lacks its NUL. */
	return result_of(line_text_of((struct line_input){ bytes_at(section->data, section->size),
							   bytes_at("top\0line.c\0cut", 14),
							   TEXT("str\0str.c"), offset }));
}

static struct result read_table(struct table table)
{
	struct section section = {};

	put_table(&section, table);
	return read_at(&section, 0);
}

static const char *files_of(u32 version, u32 offset_size, struct bytes names)
{
	struct table table = usual(version, offset_size);
	struct result result;

	table.names = names;
	result = read_table(table);
	/* The header's length says where the program starts, whatever the names are. */
	assert_string_equal(result.ranges, USUAL_RANGES);
	return result.files;
}

static const char *ranges_of(struct table table, struct bytes program)
{
	table.program = program;
	return read_table(table).ranges;
}

#define assert_ranges(table, expected, ...) \
	assert_string_equal(ranges_of(table, BYTES(__VA_ARGS__)), expected)
#define assert_program(...) assert_ranges(usual(5, 4), __VA_ARGS__)
#define assert_files(expected, ...) \
	assert_string_equal(files_of(5, 4, BYTES(__VA_ARGS__)), expected)

static void versions_2_to_5_in_both_formats(void **state)
{
	for (u32 version = 2; version <= 5; version++) {
		for (u32 offset_size = 4; offset_size <= 8; offset_size += 4) {
			struct result result = read_table(usual(version, offset_size));

			assert_true(result.opened);
			assert_string_equal(result.files,
					    version < 5 ? "- src/a.c " : "src/a.c src/a.c ");
			assert_string_equal(result.ranges, USUAL_RANGES);
		}
	}
}

static void unusable_headers_are_refused(void **state)
{
	struct table no_range = usual(4, 4), no_opcodes = usual(4, 4);

	no_range.line_range = no_opcodes.opcode_base = 0;
	assert_false(read_table(no_range).opened);
	assert_false(read_table(no_opcodes).opened);
	assert_false(read_table(usual(1, 4)).opened);
	assert_false(read_table(usual(6, 4)).opened);
	assert_false(read_table(usual(0x104, 4)).opened);
}

static void a_table_is_found_by_its_offset(void **state)
{
	struct table second = usual(3, 8);
	struct section section = {};
	size_t offset;

	put_table(&section, usual(5, 4));
	offset = section.size;
	second.program = BYTES(LAST_BYTE);
	put_table(&section, second);
	assert_string_equal(read_at(&section, 0).ranges, USUAL_RANGES);
	assert_string_equal(read_at(&section, offset).ranges, "0-1 1:1 ");
	assert_false(read_at(&section, section.size).opened);
	assert_false(read_at(&section, UINT64_MAX).opened);
}

static void old_names_count_from_1(void **state)
{
	/* Each file has a directory, a time and a size. */
	assert_string_equal(files_of(4, 4,
				     TEXT("x\0y\0\0"
					  "a.c\0\0\0\0"
					  "b.c\0\2\x81\x82\3\x84\5"
					  "c.c\0\x81\0\0\0"
					  "d.c\0\3\0\0")),
			    "- a.c y/b.c x/c.c d.c ");
	assert_string_equal(files_of(2, 4, BYTES(0, 0)), "- ");
}

/* The directories "x" and "y" of DWARF 5. */
#define DIRS 1, DW_LNCT_path, DW_FORM_string, 2, 'x', 0, 'y', 0
/* The start of @nr files, each of which has one field and then its name. */
#define FILES(content, form, nr) 2, content, form, DW_LNCT_path, DW_FORM_string, nr

static void names_in_string_sections(void **state)
{
#define NAMES(form) 1, DW_LNCT_path, form, 1
	assert_files("top/str.c ", NAMES(DW_FORM_line_strp), 0, 0, 0, 0, NAMES(DW_FORM_strp), 4, 0,
		     0, 0);
	assert_string_equal(files_of(5, 8,
				     BYTES(NAMES(DW_FORM_strp), 0, 0, 0, 0, 0, 0, 0, 0,
					   NAMES(DW_FORM_line_strp), 4, 0, 0, 0, 0, 0, 0, 0)),
			    "str/line.c ");
	/* A string without an end, and one beyond the section. */
	assert_files("x/ ", DIRS, NAMES(DW_FORM_line_strp), 11, 0, 0, 0);
	assert_files("x/ ", DIRS, NAMES(DW_FORM_line_strp), 4, 0, 0, 0x80);
#undef NAMES
}

/* In each table, the second file has a directory that does not exist. */
static void directory_numbers_in_every_form(void **state)
{
#define BY(form) DIRS, FILES(DW_LNCT_directory_index, form, 2)
	assert_files("y/a b ", BY(DW_FORM_data1), 1, 'a', 0, 0x81, 'b', 0);
	assert_files("y/a b ", BY(DW_FORM_data2), 1, 0, 'a', 0, 1, 1, 'b', 0);
	assert_files("y/a b ", BY(DW_FORM_data4), 1, 0, 0, 0, 'a', 0, 1, 0, 0, 1, 'b', 0);
	assert_files("y/a b ", BY(DW_FORM_data8), 1, 0, 0, 0, 0, 0, 0, 0, 'a', 0, 1, 0, 0, 0, 0, 0,
		     0, 1, 'b', 0);
	assert_files("y/a b ", BY(DW_FORM_udata), 0x81, 0, 'a', 0, 2, 'b', 0);
#undef BY
}

static void other_fields_are_skipped(void **state)
{
	assert_files("x/a ", DIRS, FILES(DW_LNCT_MD5, DW_FORM_data16, 1), 1, 2, 3, 4, 5, 6, 7, 8, 9,
		     10, 11, 12, 13, 14, 15, 16, 'a', 0);
	assert_files("x/a ", DIRS, FILES(DW_LNCT_timestamp, DW_FORM_block, 1), 0x82, 0, 1, 1, 'a',
		     0);
	assert_files("x/a ", DIRS, FILES(DW_LNCT_size, DW_FORM_udata, 1), 1, 'a', 0);
	/* LLVM's field for the source text has a code of two bytes. */
	assert_files("x/a ", DIRS, 2, DW_LNCT_path, DW_FORM_string, 0x81, 0x40, DW_FORM_string, 1,
		     'a', 0, 'b', 0);
}

static void an_unknown_form_ends_the_names(void **state)
{
	assert_files("x/a ", DIRS, 2, DW_LNCT_path, DW_FORM_string, DW_LNCT_size, DW_FORM_sdata, 2,
		     'a', 0, 1, 'b', 0, 1);
	assert_files("x/- ", DIRS, 1, DW_LNCT_path, DW_FORM_strx1, 2, 1, 2);
}

static void the_number_of_names_is_not_trusted(void **state)
{
#define HUGE 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f
	assert_files("x/a ", DIRS, 1, DW_LNCT_path, DW_FORM_string, HUGE, 'a', 0);
	assert_files("x/a ", DIRS, 1, DW_LNCT_path, DW_FORM_string, 1, 'a', 0, 'b', 0);
	/* Entries without fields take no room. */
	assert_files("", DIRS, 0, 3, 'a', 0);
	assert_files("a ", 0, HUGE, 1, DW_LNCT_path, DW_FORM_string, 1, 'a', 0);
#undef HUGE
}

static void special_opcodes(void **state)
{
	struct table table = usual(4, 4);

	/*
	 * The lowest special opcode, the highest that keeps the address, the lowest that advances
	 * it, and the highest.
	 */
	assert_program("0-1 1:13 1-12 1:8 12-13 1:7 ", DW_LNS_advance_line, 9, 13, 26, 27, 255,
		       LAST_BYTE);

	table.line_base = 2;
	table.line_range = 3;
	assert_ranges(table, "0-2 1:1 2-3 1:4 ", DW_LNS_copy, 13 + 7, LAST_BYTE);
}

static void opcodes_that_move_the_address(void **state)
{
	assert_program("c0-c1 1:1 ", DW_LNS_advance_pc, 0xc0, 1, LAST_BYTE);
	assert_program("40-41 1:1 ", DW_LNS_advance_pc, 0x40, LAST_BYTE);
	assert_program("11-12 1:1 ", DW_LNS_const_add_pc, LAST_BYTE);
	assert_program("8281-8282 1:1 ", DW_LNS_fixed_advance_pc, 0x81, 0x82, LAST_BYTE);
	assert_program("4030201-4030202 1:1 ", DW_LNS_const_add_pc, 0, 5, DW_LNE_set_address, 1, 2,
		       3, 4, LAST_BYTE);
	assert_program("ffffffff81000000-ffffffff81000001 1:1 ", 0, 9, DW_LNE_set_address, 0, 0, 0,
		       0x81, 0xff, 0xff, 0xff, 0xff, LAST_BYTE);
}

static void all_steps_but_the_fixed_one_are_in_instructions(void **state)
{
	struct table table = usual(4, 4);

	table.step = 4;
	assert_ranges(table, "8-14 1:1 14-58 1:1 58-5b 1:1 ", SPECIAL(2, 0), DW_LNS_advance_pc, 3,
		      DW_LNS_copy, DW_LNS_const_add_pc, DW_LNS_copy, DW_LNS_fixed_advance_pc, 3, 0,
		      END);
}

static void opcodes_that_set_the_position(void **state)
{
	assert_program("0-1 1:1001 1-2 1:1000 2-3 1:700 ", DW_LNS_advance_line, 0xe8, 7,
		       DW_LNS_copy, DW_LNS_advance_line, 0x7f, SPECIAL(1, 0), DW_LNS_advance_line,
		       0xd4, 0x7d, SPECIAL(1, 0), LAST_BYTE);
	assert_program("0-1 64:1 1-2 300:1 2-3 0:1 ", DW_LNS_set_file, 64, DW_LNS_copy,
		       DW_LNS_set_file, 0xac, 2, SPECIAL(1, 0), DW_LNS_set_file, 0, SPECIAL(1, 0),
		       LAST_BYTE);
	/* A number may be padded beyond 64 bits. */
	assert_program("0-1 2:1 ", DW_LNS_set_file, 0x82, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80,
		       0x80, 0x80, 0x80, 0, LAST_BYTE);
}

/* Each operand would move the address, if it were taken for an opcode. */
static void other_opcodes_are_skipped(void **state)
{
	const u8 bait = DW_LNS_const_add_pc;
	struct table table = usual(5, 4);

	assert_program("0-1 1:1 ", DW_LNS_set_column, 0x80, bait, DW_LNS_negate_stmt,
		       DW_LNS_set_basic_block, DW_LNS_set_prologue_end, DW_LNS_set_epilogue_begin,
		       DW_LNS_set_isa, bait, LAST_BYTE);
	assert_program("0-1 1:1 ", 0, 2, DW_LNE_set_discriminator, bait, 0, 0x83, 0, DW_LNE_lo_user,
		       bait, bait, 0, 0, LAST_BYTE);
	table.opcode_base = 15;
	assert_ranges(table, "0-1 1:1 ", 13, bait, bait, 14, LAST_BYTE);
}

static void the_header_says_where_special_opcodes_start(void **state)
{
	struct table table = usual(2, 4);

	table.opcode_base = 10;
	table.line_base = 1;
	table.line_range = 5;
	assert_ranges(table, "0-31 1:2 31-32 1:5 ", 10, DW_LNS_const_add_pc, 12, LAST_BYTE);
	table.opcode_base = 11;
	assert_ranges(table, "30-31 1:1 ", DW_LNS_const_add_pc, LAST_BYTE);
}

static void the_last_row_at_an_address_holds(void **state)
{
	assert_program("0-2 1:4 ", DW_LNS_copy, SPECIAL(0, 1), SPECIAL(0, 2), SPECIAL(2, 1), END);
}

static void each_sequence_starts_afresh(void **state)
{
	assert_program("20-21 2:8 0-1 1:1 50-51 1:1 ", SET_ADDRESS(0x20, 0), DW_LNS_set_file, 2,
		       DW_LNS_advance_line, 7, LAST_BYTE, LAST_BYTE, SET_ADDRESS(0x50, 0),
		       LAST_BYTE);
}

static void a_row_without_a_later_one_covers_nothing(void **state)
{
	assert_string_equal(ranges_of(usual(5, 4), (struct bytes){}), "");
	assert_program("", DW_LNS_const_add_pc, END);
	assert_program("0-1 1:1 ", DW_LNS_copy, SPECIAL(1, 1), DW_LNS_const_add_pc);
	assert_program("10-11 1:1 ", SET_ADDRESS(0x20, 0), DW_LNS_copy, SET_ADDRESS(0x10, 0),
		       LAST_BYTE);
}

static void check_cuts(struct table table)
{
	/* How many bytes of the usual program are needed to yield each range. */
	static const size_t needs[] = { 13, 17, 22 };
	const size_t range_len = strlen("1000-1004 1:1 ");
	struct section section = {};
	size_t program, names;

	put_table(&section, table);
	program = section.size - bytes_left(&table.program);
	names = program - bytes_left(&table.names);
	assert_int_equal(section.size, program + needs[2]);
	while (section.size--) {
		struct result cut = read_at(&section, 0);
		size_t nr =
			(section.size >= program + needs[0]) + (section.size >= program + needs[1]);

		assert_int_equal(cut.opened, section.size > names);
		assert_string_equal(cut.ranges, intern_len(USUAL_RANGES, nr * range_len));
		if (section.size >= program)
			assert_string_equal(cut.files, read_table(table).files);
	}
}

static void a_table_may_be_cut_off_at_any_byte(void **state)
{
	for (u32 version = 2; version <= 5; version++) {
		check_cuts(usual(version, 4));
		check_cuts(usual(version, 8));
	}
}

struct comparison {
	Dwarf_Die *unit;
	struct line_table table;
	/* Where a sequence ends, libdw's sorting loses which rows belong to which. */
	struct keymap sequence_ends;
	struct keymap starts;
};

static void compare_range(void *context, u64 start, u64 end, u64 index, u32 line)
{
	struct comparison *c = context;
	const struct line_file *file;

	keymap_add(&c->starts, KEY(start));
	if (keymap_find(&c->sequence_ends, KEY(start)) != NONE)
		return;
	assert_in_range(index, 0, c->table.files.nr - 1);
	file = &c->table.files.at[index];
	for (u32 i = 0; i < 2; i++) {
		Dwarf_Line *row = dwarf_getsrc_die(c->unit, i ? end - 1 : start);
		int expected;

		assert_int_equal(dwarf_lineno(row, &expected), 0);
		assert_int_equal(line, expected);
		assert_true(has_suffix(dwarf_linesrc(row, NULL, NULL),
				       internf("%s/%s", file->dir ?: "", file->name)));
	}
}

/* Returns the number of ranges. */
static u32 compare_unit(const struct debug_file *file, Dwarf_Die *unit)
{
	struct comparison c = { unit };
	VEC(Dwarf_Addr) addresses = {};
	Dwarf_Attribute storage;
	Dwarf_Lines *rows;
	Dwarf_Word offset;
	size_t nr;

	assert_int_equal(dwarf_getsrclines(unit, &rows, &nr), 0);
	for (size_t i = 0; i < nr; i++) {
		Dwarf_Addr address;
		bool is_end;

		dwarf_lineaddr(dwarf_onesrcline(rows, i), &address);
		dwarf_lineendsequence(dwarf_onesrcline(rows, i), &is_end);
		vec_push(&addresses, address);
		if (is_end)
			keymap_add(&c.sequence_ends, KEY(address));
	}
	assert_int_equal(dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &storage), &offset), 0);
	assert_true(line_table_open(&c.table, file, offset));
	line_table_run(&c.table, compare_range, &c);
	vec_for_each(address, &addresses)
		if (keymap_find(&c.sequence_ends, KEY(*address)) == NONE)
			assert_int_not_equal(keymap_find(&c.starts, KEY(*address)), NONE);

	nr = c.starts.keys.nr;
	vec_free(&addresses);
	line_table_free(&c.table);
	keymap_free(&c.sequence_ends);
	keymap_free(&c.starts);
	return nr;
}

static void libdw_agrees_about_this_program(void **state)
{
	struct debug_link link;
	struct debug_file *file = debug_file_open("/proc/self/exe", &link);
	Dwarf_CU *cu = NULL;
	u32 nr_ranges = 0;
	Dwarf_Die unit;

	assert_non_null(file);
	while (!dwarf_get_units(file->dwarf, cu, &cu, NULL, NULL, &unit, NULL))
		nr_ranges += compare_unit(file, &unit);
	assert_in_range(nr_ranges, 1000, UINT32_MAX);
	debug_file_close(file);
}

/* Reads the fuzzer's seeds and findings. The path is relative to the top directory. */
static void every_sample_is_read_or_refused(void **state)
{
	static u8 data[1 << 16];
	glob_t samples;

	assert_int_equal(glob("tests/fuzz/dwarf-lines/*", 0, NULL, &samples), 0);
	for (char **path = samples.gl_pathv; *path; path++) {
		FILE *in = fopen(*path, "re");
		struct result result;

		assert_non_null(in);
		result = result_of(line_text_of_sample(data, fread(data, 1, sizeof(data), in)));
		assert_true(feof(in));
		fclose(in);
		if (skip_prefix(path_base(*path), "found-"))
			continue;
		assert_non_null(strstr(result.files, "user/util/keymap.c "));
		assert_string_not_equal(result.ranges, "");
	}
	globfree(&samples);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(versions_2_to_5_in_both_formats),
		cmocka_unit_test(unusable_headers_are_refused),
		cmocka_unit_test(a_table_is_found_by_its_offset),
		cmocka_unit_test(old_names_count_from_1),
		cmocka_unit_test(names_in_string_sections),
		cmocka_unit_test(directory_numbers_in_every_form),
		cmocka_unit_test(other_fields_are_skipped),
		cmocka_unit_test(an_unknown_form_ends_the_names),
		cmocka_unit_test(the_number_of_names_is_not_trusted),
		cmocka_unit_test(special_opcodes),
		cmocka_unit_test(opcodes_that_move_the_address),
		cmocka_unit_test(all_steps_but_the_fixed_one_are_in_instructions),
		cmocka_unit_test(opcodes_that_set_the_position),
		cmocka_unit_test(other_opcodes_are_skipped),
		cmocka_unit_test(the_header_says_where_special_opcodes_start),
		cmocka_unit_test(the_last_row_at_an_address_holds),
		cmocka_unit_test(each_sequence_starts_afresh),
		cmocka_unit_test(a_row_without_a_later_one_covers_nothing),
		cmocka_unit_test(a_table_may_be_cut_off_at_any_byte),
		cmocka_unit_test(libdw_agrees_about_this_program),
		cmocka_unit_test(every_sample_is_read_or_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
