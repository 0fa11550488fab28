// SPDX-License-Identifier: GPL-2.0-only
/* Parsers for the values of options. option-fields.h says what each accepts and stores. */
#include <kmag/device.h>
#include <sys/stat.h>

#include "cli/option-fields.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

const char *const context_choices[KMAG_NR_CONTEXTS + 1] = {
	[KMAG_TASK] = "task",
	[KMAG_SOFTIRQ] = "softirq",
	[KMAG_HARDIRQ] = "hardirq",
	[KMAG_NMI] = "nmi",
};

int parse_flag(const struct option_field *field, const char *text, void *result)
{
	*(bool *)result = true;
	return 0;
}

int parse_string(const struct option_field *field, const char *text, void *result)
{
	*(const char **)result = text;
	return 0;
}

/* Adds the comma-separated items of @text to @list, without the spaces around them. */
int split_list(const char *text, string_list *list)
{
	u32 before = list->nr;

	while (*(text += strspn(text, ", "))) {
		__autofree char *item = xstrdup(text);
		size_t len = 0;

		for (; *text && *text != ','; text++) {
			/* A backslash makes a comma a part of the item. */
			text += skip_prefix(text, "\\,") != NULL;
			item[len++] = *text;
		}
		while (item[len - 1] == ' ')
			len--;
		vec_push(list, intern_len(item, len));
	}
	return list->nr > before ? 0 : fail("the list is empty");
}

int parse_list(const struct option_field *field, const char *text, void *result)
{
	return split_list(text, result);
}

int parse_file(const struct option_field *field, const char *text, void *result)
{
	vec_push((string_list *)result, text);
	return 0;
}

int parse_directory(const struct option_field *field, const char *text, void *result)
{
	struct stat status;

	if (stat(text, &status) || !S_ISDIR(status.st_mode))
		return fail("there is no such directory");
	vec_push((string_list *)result, text);
	return 0;
}

int parse_count(const struct option_field *field, const char *text, void *result)
{
	return parse_u64(text, 10, result) ? 0 : fail("expected a whole number");
}

int parse_limit(const struct option_field *field, const char *text, void *result)
{
	u64 limit = UINT32_MAX;

	if (!streq(text, "all") && (!parse_u64(text, 10, &limit) || !limit))
		return fail("expected a number above 0, or 'all'");
	*(u32 *)result = MIN(limit, UINT32_MAX);
	return 0;
}

int parse_range(const struct option_field *field, const char *text, void *result)
{
	u64 value;

	if (!parse_u64(text, 10, &value) || value < field->min || value > field->max)
		return fail("expected a number from %u to %u", field->min, field->max);
	*(u32 *)result = value;
	return 0;
}

int parse_cpus(const struct option_field *field, const char *text, void *result)
{
	return cpu_set_parse_list(result, text);
}

int parse_duration(const struct option_field *field, const char *text, void *result)
{
	u64 *ns = result;

	if (parse_time(text, ns) && *ns)
		return 0;
	return fail("expected a time above 0, such as 500ms, 5s or 2m");
}

int parse_interval(const struct option_field *field, const char *text, void *result)
{
	u64 *ns = result;

	if (parse_time(text, ns) && *ns >= KMAG_INTERVAL_MIN_NS && *ns <= KMAG_INTERVAL_MAX_NS)
		return 0;
	return fail("expected a time from 1ms to 1h, such as 100ms");
}

int parse_time_range(const struct option_field *field, const char *text, void *result)
{
	struct time_range *range = result;
	const char *dots = strstr(text, "..");

	*range = (struct time_range){ 0, UINT64_MAX };
	if (!dots || (dots > text && !parse_time(intern_len(text, dots - text), &range->from_ns)) ||
	    (dots[2] && !parse_time(dots + 2, &range->to_ns)))
		return fail("expected a range such as 1s..2.5s, ..300ms or 4s..");
	return range->from_ns < range->to_ns ? 0 : fail("the range must end after it starts");
}

int parse_choice(const struct option_field *field, const char *text, void *result)
{
	const void *item = choice_find(field->choices, text);

	memcpy(result, &item, sizeof(item));
	return item ? 0 : -1;
}

int parse_enum(const struct option_field *field, const char *text, void *result)
{
	u32 index = choice_index(field->choices, text);

	if (index == NONE)
		return -1;
	*(u32 *)result = index;
	return 0;
}

int parse_choice_mask(const struct option_field *field, const char *text, void *result)
{
	__autofree string_list names = {};

	if (split_list(text, &names))
		return -1;
	vec_for_each(name, &names) {
		u32 index = choice_index(field->choices, *name);

		if (index == NONE)
			return -1;
		*(u32 *)result |= BIT(index);
	}
	return 0;
}

/* Frees what parsing allocated for the member at @result. It is safe to do so twice. */
void field_free(const struct option_field *field, void *result)
{
	if (field->parse == parse_list || field->parse == parse_file ||
	    field->parse == parse_directory)
		vec_free((string_list *)result);
}
