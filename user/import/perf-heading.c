// SPDX-License-Identifier: GPL-2.0-only
/* The fields are TASK PID/TID [CPU] MODE TIME-OF-DAY TIME: PERIOD EVENT:, and each is optional. */
#include "import/perf-heading.h"

#define TASK_NAME_LEN 15

/* Parses [TIME:] [PERIOD] [EVENT:]. If there is neither time nor event, the line must end. */
static bool parse_from_time(const char *text, struct perf_heading *heading)
{
	const char *rest = scan(text, " %d.%d:", NULL), *end;

	heading->has_time = rest;
	if (rest)
		text = scan(text, " %f:", &heading->ns);
	rest = scan(text, " %d", &heading->period);
	if (rest && (!*rest || is_blank(*rest)))
		text = rest;
	else
		heading->period = 0;
	text = scan_blanks(text);
	end = scan(text, "%w", NULL);
	if (end && end[-1] == ':' && end - text > 1 && !scan(text, "%f:", NULL))
		heading->event = span_of(text, end - 1);
	else if (skip_prefix(text ?: "", "PERF_RECORD_"))
		heading->event = span_of(text, end);
	heading->rest = scan_blanks(heading->event.len ? end : text);
	return text && (is_sure_heading(heading) || !*text);
}

/* Matches the time of day. perf has none if it recorded without -k. */
static const char *scan_time_of_day(const char *text)
{
	return scan(text, " %d-%d-%d~%d:%d:%f", NULL) ?: scan(text, "~disabled~", NULL);
}

/* Matches the letters that say whether the kernel, a program or a guest ran. */
static const char *scan_mode(const char *text)
{
	const char *rest = scan(text, "~%a", NULL);

	if (!rest || !strchr("KUHGg", *scan_blanks(text)))
		return NULL;
	return scan(rest, "~%d.%d:", NULL) || scan_time_of_day(rest) ? rest : NULL;
}

static const char *scan_pid(const char *text)
{
	const char *rest = scan(text, " %d", NULL) ?: scan(text, " -1", NULL);

	rest = scan(rest, "/%d", NULL) ?: scan(rest, "/-1", NULL) ?: rest;
	return rest && (!*rest || is_blank(*rest)) ? rest : NULL;
}

/* Parses what follows the task's name. */
static bool parse_from_pid(const char *text, bool needs_pid, struct perf_heading *heading)
{
	const char *rest = scan_pid(text);
	u64 cpu;

	*heading = (struct perf_heading){ .cpu = UNKNOWN_CPU, .has_pid = rest };
	text = rest ?: text;
	rest = scan(text, " [%d]", &cpu);
	if (rest)
		heading->cpu = MIN(cpu, UNKNOWN_CPU);
	text = rest ?: scan(text, " [-01]", NULL) ?: text;
	if (heading->has_pid)
		text = scan_mode(text) ?: text;
	text = scan_time_of_day(text) ?: text;
	return parse_from_time(text, heading) &&
	       (needs_pid ? heading->has_pid : is_sure_heading(heading));
}

static bool ends_word(const char *line, size_t at)
{
	return !at || (is_blank(line[at]) && !is_blank(line[at - 1]));
}

/*
 * A task's name may hold blanks and numbers, so try each place where it could end. With a time,
 * the pid is the last number that fits. Without one it is the first, since the period is a number
 * too.
 */
static bool parse_with_short_name(const char *line, struct perf_heading *heading)
{
	size_t len = strnlen(line, TASK_NAME_LEN + 1);
	struct perf_heading found;
	bool any = false;

	for (int needs_pid = 1; needs_pid >= 0 && !any; needs_pid--) {
		for (size_t end = 0; end < len; end++) {
			if (!ends_word(line, end) ||
			    !parse_from_pid(line + end, needs_pid, &found) ||
			    (any && !(needs_pid && found.has_time)))
				continue;
			*heading = found;
			heading->task = (struct span){ line, end };
			any = true;
		}
	}
	return any;
}

/* simpleperf names an app's main thread after its package, and always prints all fields. */
static bool parse_with_long_name(const char *line, struct perf_heading *heading)
{
	size_t len = strnlen(line, MAX_NAME_LEN);
	struct perf_heading found;

	for (size_t end = TASK_NAME_LEN + 1; end < len; end++) {
		if (ends_word(line, end) && parse_from_pid(line + end, true, &found) &&
		    found.has_time && found.event.len) {
			*heading = found;
			heading->task = (struct span){ line, end };
			return true;
		}
	}
	return false;
}

bool parse_perf_heading(const char *line, struct perf_heading *heading)
{
	bool found = parse_with_short_name(line, heading);

	return (found && heading->has_time) || parse_with_long_name(line, heading) || found;
}
