// SPDX-License-Identifier: GPL-2.0-only
#include "input/scan.h"
#include "snapshot/read-fields.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

#define MAX_NAME 4096
#define SAFE_DIGITS 19 /* any number of this length fits into a u64 */

/* Terminates and returns the next field, and advances @line. Returns "" at the line's end. */
char *next_field(char **line)
{
	char *field = *line + strspn(*line, " \t"), *end = field + strcspn(field, " \t");

	*line = end + strspn(end, " \t");
	*end = '\0';
	return field;
}

/* Sets the error that @field is not @what, and returns -1. */
int bad_field(const char *what, const char *field)
{
	if (!*field)
		return fail("the line ends where %s should be", what);
	return fail("expected %s, found '%s'", what, intern_len(field, strnlen(field, 60)));
}

int take_end(char **line)
{
	return **line ? bad_field("the end of the line", *line) : 0;
}

int take_number(char **line, const char *what, u64 max, u64 *value)
{
	const char *field = next_field(line);

	return parse_u64(field, 10, value) && *value <= max ? 0 : bad_field(what, field);
}

/* Returns the end of the digits at @text, or NULL if there are none or they may overflow. */
static char *skip_digits(char *text, u64 *value)
{
	char *end = text;

	for (*value = 0; *end >= '0' && *end <= '9'; end++)
		*value = *value * 10 + (*end - '0');
	return end > text && end - text <= SAFE_DIGITS ? end : NULL;
}

/*
 * Takes a field KEY:COUNT within the limits, of which a large snapshot has millions. Returns false
 * and leaves @line alone for any other field, which the caller then takes apart to name the fault.
 */
bool take_plain_count(char **line, u64 max_key, u64 *key, u64 max_count, u64 *count)
{
	char *colon = skip_digits(*line, key);
	char *end = colon && *colon == ':' ? skip_digits(colon + 1, count) : NULL;

	if (!end || (*end && !is_blank(*end)) || *key > max_key || *count > max_count)
		return false;
	while (is_blank(*end))
		end++;
	*line = end;
	return true;
}

static int parse_name(const char *field, size_t len, const char *what, const char **name)
{
	char plain[MAX_NAME], *out = plain;

	if (!len)
		return bad_field(what, field);
	if (len > sizeof(plain))
		return fail("%s is longer than %d bytes", what, MAX_NAME);
	for (size_t i = 0; i < len; i++) {
		bool escape = field[i] == '\\' && i + 3 < len && field[i + 1] == 'x';
		u64 byte;

		if (escape && parse_u64((char[]){ field[i + 2], field[i + 3], 0 }, 16, &byte)) {
			*out++ = (char)byte;
			i += 3;
		} else {
			*out++ = field[i];
		}
	}
	*name = intern_len(plain, out - plain);
	return 0;
}

int take_name(char **line, const char *what, const char **name)
{
	const char *field = next_field(line);

	return parse_name(field, strlen(field), what, name);
}

/* As take_name(), but "-" gives NULL. */
int take_optional(char **line, const char *what, const char **text)
{
	if (take_name(line, what, text))
		return -1;
	if (streq(*text, "-"))
		*text = NULL;
	return 0;
}

/* Takes FILE:LINE, or "-" for an unknown position. */
int take_position(char **line, struct position *position)
{
	const char *field = next_field(line), *colon = strrchr(field, ':');
	u64 number;

	*position = (struct position){};
	if (streq(field, "-"))
		return 0;
	if (!colon || !parse_u64(colon + 1, 10, &number) || number > UINT32_MAX)
		return bad_field("FILE:LINE", field);
	position->line = number;
	return parse_name(field, colon - field, "a file's name", &position->file);
}

/* Parses NAME[@GENERATION], which names vmlinux or a module. */
static int parse_object(const char *field, struct profile *profile, u32 *object)
{
	const char *at = strrchr(field, '@'), *name = NULL;
	u64 generation = 1;

	if (at && (!parse_u64(at + 1, 10, &generation) || generation >= NONE))
		return bad_field("an object such as ext4 or ext4@2", field);
	if (parse_name(field, at ? (size_t)(at - field) : strlen(field), "an object", &name))
		return -1;
	*object = profile_object(profile, name, generation);
	return 0;
}

int take_object(char **line, struct profile *profile, u32 *object)
{
	return parse_object(next_field(line), profile, object);
}

/* Removes a trailing +0xN or -0xN from @field. Returns false if there is none. */
static bool cut_offset(char *field, s64 *offset)
{
	char *x = strrchr(field, 'x');
	u64 value;

	if (!x || x - field < 3 || x[-1] != '0' || !strchr("+-", x[-2]) ||
	    !parse_u64(x + 1, 16, &value) || value > UINT32_MAX)
		return false;
	*offset = x[-2] == '-' ? -(s64)value : (s64)value;
	x[-2] = '\0';
	return true;
}

/* Takes OBJECT[:init]+0xN, OBJECT+? for an unknown offset, or "-" for no object. */
static int take_location(char **line, struct profile *profile, struct location *location)
{
	char *field = next_field(line);

	*location = (struct location){ .object = NONE };
	if (streq(field, "-"))
		return 0;
	if (has_suffix(field, "+?")) {
		*strrchr(field, '+') = '\0';
		location->offset = UNLOCATED;
		return parse_object(field, profile, &location->object);
	}
	if (!cut_offset(field, &location->offset))
		return bad_field("a location such as vmlinux+0x1a0", field);
	location->init = has_suffix(field, ":init");
	if (location->init)
		*strrchr(field, ':') = '\0';
	return parse_object(field, profile, &location->object);
}

/* Takes NAME LOCATION. */
int take_function(char **line, struct profile *profile, u32 *function)
{
	struct location entry;
	const char *name;

	if (take_name(line, "a function", &name) || take_location(line, profile, &entry))
		return -1;
	*function = profile_function(profile, name, entry);
	return 0;
}

/* Takes NAME+0xN. A name in brackets, for code outside any object, needs no offset. */
static int take_caller(char **line, const char **name, s64 *offset)
{
	char *field = next_field(line);

	*offset = 0;
	if ((!cut_offset(field, offset) && *field != '[') || *offset < 0)
		return bad_field("a caller such as tcp_sendmsg+0x2b", field);
	return parse_name(field, strlen(field), "a caller", name);
}

static u32 make_site(struct profile *profile, const char *name, s64 offset, struct location at)
{
	if (at.object != NONE && at.offset != UNLOCATED)
		at.offset -= offset;
	return profile_site(profile, profile_function(profile, name, at), offset);
}

/* Takes NAME+0xN LOCATION. */
int take_site(char **line, struct profile *profile, u32 *site)
{
	struct location at;
	const char *name;
	s64 offset;

	if (take_caller(line, &name, &offset) || take_location(line, profile, &at))
		return -1;
	*site = make_site(profile, name, offset, at);
	return 0;
}

int take_context(char **line, enum kmag_context *context)
{
	const char *field = next_field(line);

	for (*context = 0; *context < KMAG_NR_CONTEXTS; ++*context)
		if (streq(field, kmag_context_name(*context)))
			return 0;
	return bad_field("task, softirq, hardirq or nmi", field);
}

/* In the recording of another tracer, a CPU that the "cpus" header lacks is an unknown one. */
u32 recorded_cpu(const struct profile *profile, u32 number)
{
	return profile->tracer && !cpu_set_has(&profile->cpus, number) ? UNKNOWN_CPU : number;
}

int take_cpu(char **line, const struct profile *profile, u32 *cpu)
{
	u64 number;

	if (take_number(line, "a CPU's number", profile->tracer ? UNKNOWN_CPU : KMAG_CPUS_MAX - 1,
			&number))
		return -1;
	*cpu = recorded_cpu(profile, number);
	return 0;
}

/* Takes CONTEXT CALLER CALLEE SITE ENTRY. */
int take_pair(char **line, struct profile *profile, struct edge *edge)
{
	const char *caller, *callee;
	struct location at, entry;
	s64 offset;

	if (take_context(line, &edge->context) || take_caller(line, &caller, &offset) ||
	    take_name(line, "a callee", &callee) || take_location(line, profile, &at) ||
	    take_location(line, profile, &entry))
		return -1;
	edge->site = make_site(profile, caller, offset, at);
	edge->callee = profile_function(profile, callee, entry);
	return 0;
}

/* Parses the rest of a row: CPU, and the fields of take_pair(). */
int parse_edge(char *line, struct profile *profile, struct last_edge *last, struct edge *edge)
{
	if (take_cpu(&line, profile, &edge->cpu))
		return -1;
	if (!last->text || !streq(line, last->text)) {
		char *text = xstrdup(line);

		free(last->text);
		last->text = NULL;
		if (take_pair(&line, profile, &last->pair) || take_end(&line)) {
			free(text);
			return -1;
		}
		last->text = text;
	}
	edge->site = last->pair.site;
	edge->callee = last->pair.callee;
	edge->context = last->pair.context;
	return 0;
}
