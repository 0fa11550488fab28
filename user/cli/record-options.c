// SPDX-License-Identifier: GPL-2.0-only
/* The options that say what to hook, whose calls to count, and for how long. */
#include "cli/record-options.h"
#include "util/error.h"
#include "util/text.h"

#define MAX_PID 4194304 /* the kernel's PID_MAX_LIMIT */
#define MAX_TITLE 200
#define CHUNK_KIB (KMAG_STREAM_CHUNK / 1024)

static const char *const engines[] = { "callback", "direct", "ftrace", NULL };

static int parse_engine(const struct option_field *field, const char *text, void *result)
{
	if (streq(text, "ftrace"))
		*(enum engine_choice *)result = ENGINE_FTRACE;
	else
		*(enum engine_choice *)result = streq(text, "direct") ? ENGINE_DIRECT :
									ENGINE_CALLBACK;
	return choice_find(field->choices, text) ? 0 : -1;
}

static int parse_cpumask(const struct option_field *field, const char *text, void *result)
{
	return cpu_set_parse_mask(result, text);
}

int parse_buffer(const struct option_field *field, const char *text, void *result)
{
	u64 bytes;

	if (!parse_size(text, &bytes) || bytes / 1024 < KMAG_EVENT_CHUNKS_MIN * CHUNK_KIB ||
	    bytes / 1024 > KMAG_EVENT_CHUNKS_MAX * CHUNK_KIB)
		return fail("expected a size from 128K to 1G, such as 64M");
	*(u32 *)result = bytes / 1024;
	return 0;
}

static int parse_title(const struct option_field *field, const char *text, void *result)
{
	if (strlen(text) > MAX_TITLE)
		return fail("expected at most %d bytes", MAX_TITLE);
	return parse_string(field, text, result);
}

/* clang-format off */
const struct option session_options[] = {
	{ "duration", 'd', "TIME", OPT_DURATION(struct session_options, duration_ns),
	  "stop after this long, such as 500ms, 5s or 2m (10s, or when COMMAND ends)" },
	{ "all", 'a', NULL, OPT_FLAG(struct session_options, all),
	  "record the whole system while COMMAND runs, not only COMMAND" },
	{ "title", 0, "TEXT", OPT_CUSTOM(struct session_options, title, const char *, parse_title),
	  "the name of this run in the recording and its pictures (COMMAND's name)" },
	{ "dry-run", 0, NULL, OPT_FLAG(struct session_options, dry_run),
	  "list what would be hooked, and record nothing" },
	{ "no-resolve", 0, NULL, OPT_FLAG(struct session_options, no_resolve),
	  "do not look up source files and lines to store in the recording" },
	{ "vm", 0, NULL, OPT_FLAG(struct session_options, vm),
	  "record in a throwaway QEMU guest; needs no root" },
	{ "kernel", 0, "KERNEL", OPT_STRING(struct session_options, kernel),
	  "for --vm: a kernel image, a build tree, 6.1, 6.12, 6.12-rt or 7.x (6.12)" },
	{ "in-guest", 0, NULL, OPT_FLAG(struct session_options, in_guest) },
	{},
};

const struct option scope_options[] = {
	{ "pid", 'p', "PID", OPT_RANGE(struct recorder_setup, pid, 1, MAX_PID),
	  "record only this process, with all its threads" },
	{ "cgroup", 0, "PATH", OPT_STRING(struct recorder_setup, cgroup),
	  "record only the tasks in this cgroup and its descendants" },
	{ "cpus", 0, "LIST", OPT_CPUS(struct recorder_setup, cpus),
	  "record only on these CPUs, such as 0-3,8" },
	{ "cpumask", 0, "HEX",
	  OPT_CUSTOM(struct recorder_setup, cpus, struct cpu_set, parse_cpumask),
	  "the same as --cpus, as a hexadecimal mask: 1 is CPU 0" },
	{ "context", 0, "NAME,...", OPT_CONTEXTS(struct recorder_setup, contexts),
	  "any of task, softirq, hardirq, nmi (task,softirq; whole system: all)" },
	{ "follow", 0, NULL, OPT_FLAG(struct recorder_setup, follow),
	  "also record the work items that the scope queues, and the kthreads it wakes" },
	{},
};

const struct option counting_options[] = {
	{ "entries", 0, "N",
	  OPT_RANGE(struct recorder_setup, entries, KMAG_ENTRIES_MIN, KMAG_ENTRIES_MAX),
	  "how many distinct edges (caller/callee pairs) each CPU can count (65536)" },
	{ "engine", 0, "NAME",
	  OPT_CUSTOM(struct recorder_setup, engine, enum engine_choice, parse_engine,
		     CHOICES(engines)),
	  "what counts: direct, callback, or with no module ftrace (the first that can)" },
	{ "buffer", 0, "SIZE", OPT_CUSTOM(struct recorder_setup, buffer_kib, u32, parse_buffer),
	  "the size of each CPU's buffer, if ftrace counts (16M)" },
	{},
};

const struct option hook_options[] = {
	{ "function", 0, "GLOB,...", OPT_LIST(struct hook_filter, functions),
	  "hook only functions with these names" },
	{ "exclude", 0, "GLOB,...", OPT_LIST(struct hook_filter, exclude),
	  "do not hook these functions" },
	{ "hide", 0, "GLOB,...", OPT_LIST(struct hook_filter, exclude),
	  "the same as --exclude" },
	{ "module", 0, "GLOB,...", OPT_LIST(struct hook_filter, modules),
	  "hook only functions of these modules; vmlinux is the kernel itself" },
	{ "filter", 0, "PATH,...", OPT_LIST(struct hook_filter, paths),
	  "hook only functions whose source path contains PATH, or matches a glob" },
	{},
};

const struct option module_options[] = {
	{ "ko", 0, "FILE", OPT_STRING(struct attach_options, ko),
	  "the kmag.ko to load, if the module is not loaded yet" },
	{},
};
/* clang-format on */
