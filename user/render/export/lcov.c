// SPDX-License-Identifier: GPL-2.0-only
/* Writes an lcov tracefile, for genhtml. It has no way to say "unknown", so those are left out. */
#include <ctype.h>

#include "debuginfo/source-text.h"
#include "render/export/exporters.h"
#include "render/text/table-text.h"

/* A comma would end a field, and genhtml puts names and paths into its pages as they are. */
static void put_name(FILE *out, const char *name, const char *also_plain)
{
	for (const u8 *at = (const u8 *)name; *at; at++) {
		if (isalnum(*at) || *at >= 0x80 || strchr("_.-+", *at) || strchr(also_plain, *at))
			fputc(*at, out);
		else
			fprintf(out, "\\x%02x", *at);
	}
	fputc('\n', out);
}

static bool is_written(const struct covered_function *function)
{
	return function->status != COVER_UNKNOWN && function->defined.file;
}

/* A function that was seen only as a caller ran at least once. */
static u64 hits_of(const struct covered_function *function)
{
	return function->calls ?: function->status == COVER_RAN;
}

/* genhtml does not know "~", and takes a relative path from its working directory. */
static void put_path(FILE *out, const char *file, const string_list *trees)
{
	const char *here = ".";
	const char *found = find_source_file(
		trees->nr || *file != '~' ? trees : &(string_list){ &here, 1 }, file);
	__autofree char *whole = found ? realpath(found, NULL) : NULL;

	fputs("SF:", out);
	put_name(out, whole ?: file, "/ ~,=@:");
}

/* Only a function's first line has a count, which the functions of one macro share. */
static void put_lines(FILE *out, const struct covered_function *functions, u32 nr)
{
	u32 found = 0, hit = 0;

	for (u32 i = 0; i < nr;) {
		u32 line = functions[i].defined.line;
		u64 hits = 0;

		for (; i < nr && functions[i].defined.line == line; i++)
			hits += hits_of(&functions[i]);
		fprintf(out, "DA:%u,%" PRIu64 "\n", MAX(line, 1), hits);
		found++;
		hit += hits > 0;
	}
	fprintf(out, "LF:%u\nLH:%u\n", found, hit);
}

static void put_functions(FILE *out, const struct covered_function *functions, u32 nr)
{
	u32 hit = 0;

	for (u32 i = 0; i < nr; i++) {
		fprintf(out, "FN:%u,", MAX(functions[i].defined.line, 1));
		put_name(out, functions[i].name, "");
	}
	for (u32 i = 0; i < nr; i++) {
		fprintf(out, "FNDA:%" PRIu64 ",", hits_of(&functions[i]));
		put_name(out, functions[i].name, "");
		hit += functions[i].status == COVER_RAN;
	}
	fprintf(out, "FNF:%u\nFNH:%u\n", nr, hit);
}

void render_lcov(FILE *out, const struct coverage *coverage, const string_list *trees)
{
	__autofree VEC(struct covered_function) known = {};

	render_heading(out, &coverage->caption);
	vec_for_each(function, &coverage->functions)
		if (is_written(function))
			vec_push(&known, *function);
	for (u32 first = 0, end = 0; first < known.nr; first = end) {
		while (end < known.nr && known.at[end].defined.file == known.at[first].defined.file)
			end++;
		fputs("TN:\n", out);
		put_path(out, known.at[first].defined.file, trees);
		put_functions(out, known.at + first, end - first);
		put_lines(out, known.at + first, end - first);
		fputs("end_of_record\n", out);
	}
}
