// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <strings.h>

#include "input/file-diff.h"
#include "util/intern.h"
#include "util/text.h"

#define MAX_LINE_NUMBER 100000000

#define fail_at(r, fmt, ...) \
	fail("%s:%" PRIu64 ": " fmt, (r)->lines->name, (r)->lines->number, ##__VA_ARGS__)

struct diff_reader {
	struct lines *lines;
	file_diff_list *diffs;
	struct file_diff next; /* what the header lines so far say */
	bool follows_old_path; /* the previous line started with "--- " */
	bool has_git_header;

	/* The hunk that is being read. */
	u32 old, new;
	u32 old_left, new_left;
	const char *heading;
};

static const char *plain_text(char *text)
{
	size_t len = strlen(strreplace(text, '\t', ' '));

	while (len && text[len - 1] == ' ')
		len--;
	return intern_len(text, len);
}

/* Takes the path from 'PATH', '"PATH"' or 'PATH<tab>DATE'. Mail may have made blanks of the tab. */
static const char *header_path(const char *text)
{
	const char *blanks, *path;
	size_t len;

	text += strspn(text, " \"");
	len = strcspn(text, "\t\"");
	blanks = strstr(text, "  ") ?: strstr(text, " 20") ?: strstr(text, " 19");
	if (blanks && !text[len])
		len = blanks - text;
	while (len && text[len - 1] == ' ')
		len--;
	path = intern_len(text, len);
	return streq(path, "/dev/null") ? NULL : path;
}

/* git puts "a/" and "b/" before the paths, or with diff.mnemonicPrefix other letters. */
static const char *without_prefix(const char *path)
{
	if (path && *path && strchr("abciow", *path) && path[1] == '/')
		path += 2;
	return path ? intern(skip_prefix(path, "./") ?: path) : NULL;
}

static void start_file(struct diff_reader *r, const char *new_path)
{
	r->next.old_path = without_prefix(r->next.old_path);
	r->next.new_path = without_prefix(new_path);
	vec_push(r->diffs, r->next);
	r->next = (struct file_diff){};
}

/* Parses "START[,COUNT]". An empty range is given by the line before it. */
static const char *parse_range(const char *text, u32 *start, u32 *count)
{
	u64 first, nr = 1;
	char *end;

	if (!text || !isdigit((unsigned char)*text))
		return NULL;
	first = strtoull(text, &end, 10);
	if (*end == ',' && isdigit((unsigned char)end[1]))
		nr = strtoull(end + 1, &end, 10);
	*start = first + !nr;
	*count = nr;
	return first < MAX_LINE_NUMBER && nr < MAX_LINE_NUMBER && *start ? end : NULL;
}

static int start_hunk(struct diff_reader *r, char *line)
{
	const char *rest = parse_range(skip_prefix(line, "@@ -"), &r->old, &r->old_left);
	const struct file_diff *diff = r->diffs->nr ? &r->diffs->at[r->diffs->nr - 1] : NULL;
	const struct diff_line *last;

	rest = parse_range(rest ? skip_prefix(rest, " +") : NULL, &r->new, &r->new_left);
	rest = rest ? skip_prefix(rest, " @@") : NULL;
	if (!rest)
		return fail_at(
			r, "the hunk does not start with '@@ -N,N +N,N @@'; make the patch again");
	if (!diff || (!diff->old_path && !diff->new_path))
		return fail_at(
			r, "no '---' and '+++' lines name this hunk's file; give the whole patch");
	last = diff->lines.nr ? &diff->lines.at[diff->lines.nr - 1] : NULL;
	if (last &&
	    (r->old < last->old + (last->sign != '+') || r->new < last->new + (last->sign != '-')))
		return fail_at(
			r, "the hunk starts before the previous one ends; make the patch again");
	r->heading = plain_text(line + (rest - line) + strspn(rest, " "));
	return 0;
}

static int take_hunk_line(struct diff_reader *r, char *line)
{
	/* Editors and mailers drop the blank that starts an unchanged line. */
	bool is_bare = !*line || *line == '\t';
	char sign = *(is_bare ? " " : line);
	bool is_old = sign != '+', is_new = sign != '-';

	if (sign == '\\') /* "No newline at end of file" */
		return 0;
	if (!strchr(" +-", sign) || (is_old && !r->old_left) || (is_new && !r->new_left))
		return fail_at(
			r,
			"the hunk has other lines than its '@@' line says, as if a mailer had wrapped them; make the patch again");
	vec_push(&r->diffs->at[r->diffs->nr - 1].lines,
		 { sign, r->old, r->new, plain_text(line + !is_bare), r->heading });
	r->heading = NULL;
	r->old += is_old;
	r->old_left -= is_old;
	r->new += is_new;
	r->new_left -= is_new;
	return 0;
}

static void take_blobs(struct diff_reader *r, const char *text)
{
	const char *dots = strstr(text, "..");

	if (!dots)
		return;
	r->next.old_blob = intern_len(text, dots - text);
	r->next.new_blob = intern_len(dots + 2, strcspn(dots + 2, " "));
}

static bool announces_encoding(const char *line)
{
	static const char header[] = "Content-Transfer-Encoding:";

	return !strncasecmp(line, header, strlen(header)) &&
	       (strcasestr(line, "quoted-printable") || strcasestr(line, "base64"));
}

static int take_other_line(struct diff_reader *r, char *line)
{
	bool follows_old_path = r->follows_old_path;
	const char *rest;

	r->follows_old_path = skip_prefix(line, "--- ");
	if (r->follows_old_path) {
		r->next.old_path = header_path(line + 4);
	} else if (follows_old_path && (rest = skip_prefix(line, "+++ "))) {
		start_file(r, header_path(rest));
	} else if (skip_prefix(line, "@@ -")) {
		return start_hunk(r, line);
	} else if (skip_prefix(line, "@@@ -")) {
		return fail_at(
			r,
			"this is the combined diff of a merge; give the output of: git diff MERGE^ MERGE");
	} else if (skip_prefix(line, "diff --git ")) {
		r->next = (struct file_diff){};
		r->has_git_header = true;
	} else if ((rest = skip_prefix(line, "index "))) {
		take_blobs(r, rest);
	} else if ((rest = skip_prefix(line, "rename from "))) {
		r->next.old_path = header_path(rest);
	} else if ((rest = skip_prefix(line, "rename to ")) && r->next.old_path &&
		   header_path(rest)) {
		/* If the file is changed too, that follows as a diff from the old name. */
		vec_push(r->diffs, { r->next.old_path, header_path(rest), .is_rename = true });
	} else if (announces_encoding(line)) {
		return fail_at(
			r,
			"the mail is encoded; apply it with git am, and give the output of git format-patch");
	}
	return 0;
}

int read_file_diffs(struct lines *lines, file_diff_list *diffs)
{
	struct diff_reader r = { lines, diffs };
	char *line;
	int ret;

	while ((ret = lines_next_whole(lines, &line)) > 0) {
		/* No line of a diff starts with the ">" that quotes it in a mail. */
		while (*line == '>')
			line += 1 + (line[1] == ' ');
		if ((r.old_left || r.new_left ? take_hunk_line : take_other_line)(&r, line))
			return -1;
	}
	if (ret)
		return ret;
	if (r.old_left || r.new_left)
		return fail_at(&r, "the patch ends within a hunk; copy all of it");
	if (!diffs->nr && !r.has_git_header)
		return fail(
			"%s has no unified diff; make one with git diff, git format-patch or diff -u",
			lines->name);
	return 0;
}

void file_diffs_free(file_diff_list *diffs)
{
	vec_for_each(diff, diffs)
		vec_free(&diff->lines);
	vec_free(diffs);
}
