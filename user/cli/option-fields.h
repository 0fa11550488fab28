/* SPDX-License-Identifier: GPL-2.0-only */
/* The types of value that an option can have, and where in a struct the value is stored. */
#ifndef KMAG_CLI_OPTION_FIELDS_H
#define KMAG_CLI_OPTION_FIELDS_H

#include "model/profile.h"
#include "util/choices.h"
#include "util/cpulist.h"

struct option_field;

/* Parses @text, which is NULL for a flag, into the struct member at @result. */
typedef int field_parser(const struct option_field *field, const char *text, void *result);

struct option_field {
	field_parser *parse;
	size_t offset; /* of the member, in the struct that the option's table fills */
	struct choices choices; /* if the values are a fixed set; completion offers them */
	u32 min, max; /* for OPT_RANGE() */
};

/* offsetof(), which fails to compile unless the member has the type @expected. */
#define typed_offset(type, member, expected) \
	_Generic(((type *)0)->member, expected : offsetof(type, member))

/* Initialisers of a struct option_field, for @member of the struct @type. */
/* clang-format off */
#define OPT_CUSTOM(type, member, expected, parser, ...) \
	{ parser, typed_offset(type, member, expected), __VA_ARGS__ }

#define OPT_FLAG(type, member)		OPT_CUSTOM(type, member, bool, parse_flag)
#define OPT_STRING(type, member)	OPT_CUSTOM(type, member, const char *, parse_string)
/* Each use of the option adds to the list: comma-separated items, one file or one directory. */
#define OPT_LIST(type, member)		OPT_CUSTOM(type, member, string_list, parse_list)
#define OPT_FILES(type, member)		OPT_CUSTOM(type, member, string_list, parse_file)
#define OPT_DIRECTORY(type, member)	OPT_CUSTOM(type, member, string_list, parse_directory)
#define OPT_COUNT(type, member)		OPT_CUSTOM(type, member, u64, parse_count)
/* A number above 0, or "all", which is stored as UINT32_MAX. */
#define OPT_LIMIT(type, member)		OPT_CUSTOM(type, member, u32, parse_limit)
#define OPT_RANGE(type, member, least, most) \
	OPT_CUSTOM(type, member, u32, parse_range, .min = (least), .max = (most))
#define OPT_CPUS(type, member)		OPT_CUSTOM(type, member, struct cpu_set, parse_cpus)
/* Times are stored in nanoseconds. An interval must lie within the module's limits. */
#define OPT_DURATION(type, member)	OPT_CUSTOM(type, member, u64, parse_duration)
#define OPT_INTERVAL(type, member)	OPT_CUSTOM(type, member, u64, parse_interval)
#define OPT_TIME_RANGE(type, member)	OPT_CUSTOM(type, member, struct time_range, parse_time_range)
/* The name of an item of @array, stored as a pointer to the item or as its index. */
#define OPT_CHOICE(type, member, array) \
	OPT_CUSTOM(type, member, typeof(&(array)[0]), parse_choice, CHOICES(array))
#define OPT_ENUM(type, member, array) \
	OPT_CUSTOM(type, member, u32, parse_enum, CHOICES(array))
/* A list of context names, stored as a mask of BIT(enum kmag_context). */
#define OPT_CONTEXTS(type, member) \
	OPT_CUSTOM(type, member, u32, parse_choice_mask, CHOICES(context_choices))
/* clang-format on */

field_parser parse_flag, parse_string, parse_list, parse_file, parse_directory, parse_count,
	parse_limit, parse_range, parse_cpus, parse_duration, parse_interval, parse_time_range,
	parse_choice, parse_enum, parse_choice_mask;

extern const char *const context_choices[];

int split_list(const char *text, string_list *list);
void field_free(const struct option_field *field, void *result);

#endif
