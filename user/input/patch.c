// SPDX-License-Identifier: GPL-2.0-only
#include "input/file-diff.h"
#include "input/patch.h"
#include "util/intern.h"

/* Is the line @text neither empty nor, by its looks, a part of a comment? */
bool is_code_text(const char *text)
{
	const char *end;

	text += strspn(text, " ");
	if (skip_prefix(text, "/*"))
		return (end = strstr(text + 2, "*/")) && is_code_text(end + 2);
	if (*text == '*' && (!text[1] || strchr(" /", text[1])))
		return has_suffix(text, ";") && strpbrk(text, "=()");
	return *text && !skip_prefix(text, "//");
}

/* Adds @line to @lines, or to the last of them if that has the same number. */
static void add_line(patch_line_list *lines, struct patch_line line)
{
	struct patch_line *last = lines->nr ? &lines->at[lines->nr - 1] : NULL;

	if (!last || last->number != line.number) {
		vec_push(lines, line);
		return;
	}
	last->text = last->text ?: line.text;
	last->heading = last->heading ?: line.heading;
	last->is_added |= line.is_added;
	last->follows_removal |= line.follows_removal;
}

/* Moves the lines from *@next on that lie before line @end to @lines, @shift lines further down. */
static void carry_lines(patch_line_list *lines, const patch_line_list *earlier, u32 *next, u32 end,
			u32 shift)
{
	for (; *next < earlier->nr && earlier->at[*next].number < end; ++*next) {
		struct patch_line line = earlier->at[*next];

		line.number += shift;
		add_line(lines, line);
	}
}

/* Applies @diff to @file, whose lines earlier patches of the series may have changed. */
static int apply_diff(struct patched_file *file, const struct file_diff *diff, const char *name)
{
	__autofree patch_line_list earlier = file->lines;
	u32 next = 0, shift = 0;

	file->lines = (patch_line_list){};
	vec_for_each(line, &diff->lines) {
		struct patch_line old = {};

		carry_lines(&file->lines, &earlier, &next, line->old, line->new - line->old);
		if (line->sign != '+' && next < earlier.nr && earlier.at[next].number == line->old)
			old = earlier.at[next++];
		if (old.text && old.text != line->text)
			return fail(
				"%s: the patches to %s do not follow each other, as line %u shows; give one diff of the whole series, from git diff",
				name, file->path, line->old);
		if (line->sign == '-')
			old.follows_removal |= !old.is_added && is_code_text(line->text);
		add_line(&file->lines,
			 (struct patch_line){ .number = line->new,
					      .text = line->sign == '-' ? NULL : line->text,
					      .heading = line->heading,
					      .is_added = line->sign == '+' ||
							  (line->sign == ' ' && old.is_added),
					      .follows_removal = old.follows_removal });
		shift = line->new - line->old + (line->sign == '+') - (line->sign == '-');
	}
	carry_lines(&file->lines, &earlier, &next, UINT32_MAX, shift);
	return 0;
}

static struct patched_file *file_of(struct patch *patch, const struct file_diff *diff)
{
	vec_for_each(file, &patch->files)
		if (file->path == diff->new_path || file->path == diff->old_path)
			return file;
	vec_push(&patch->files, {});
	return &patch->files.at[patch->files.nr - 1];
}

static bool builds_on(const struct file_diff *later, const struct file_diff *earlier)
{
	return later->old_path && later->old_blob && later->old_blob == earlier->new_blob;
}

/* "git log -p" puts the newest patch first. A patch and its revert do not show the order. */
static bool is_newest_first(const file_diff_list *diffs)
{
	vec_for_each(first, diffs)
		for (const struct file_diff *second = first + 1; second < diffs->at + diffs->nr;
		     second++)
			if (builds_on(first, second) != builds_on(second, first))
				return builds_on(first, second);
	return false;
}

/* The caller frees @patch, also after a failure. */
int patch_read(struct patch *patch, const char *path)
{
	__cleanup(file_diffs_free) file_diff_list diffs = {};
	struct lines *lines = lines_open(path);
	bool backwards;
	int err;

	*patch = (struct patch){};
	if (!lines)
		return -1;
	patch->name = intern(lines->name);
	err = read_file_diffs(lines, &diffs);
	lines_close(lines);

	backwards = is_newest_first(&diffs);
	for (u32 i = 0; i < diffs.nr && !err; i++) {
		const struct file_diff *diff = &diffs.at[backwards ? diffs.nr - 1 - i : i];
		struct patched_file *file;

		/* Lines of a commit message may look like a header. */
		if (!diff->lines.nr && !diff->is_rename)
			continue;
		file = file_of(patch, diff);
		file->path = diff->new_path ?: diff->old_path;
		file->is_deleted = !diff->new_path;
		if (file->is_deleted)
			vec_free(&file->lines);
		else
			err = apply_diff(file, diff, patch->name);
	}
	return err;
}

void patch_free(struct patch *patch)
{
	vec_for_each(file, &patch->files)
		vec_free(&file->lines);
	vec_free(&patch->files);
}
