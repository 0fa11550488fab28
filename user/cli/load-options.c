// SPDX-License-Identifier: GPL-2.0-only
/* The options that say how to read a recording, and what to select from it. */
#include "cli/load-options.h"

/* clang-format off */
/* The rows that both selections have. */
#define FILTER_OPTION \
	{ "filter", 0, "PATH,...", OPT_LIST(struct load_options, selection.paths), \
	  "only functions whose source path contains PATH, or matches a glob: net/*" }
#define FUNCTION_OPTION \
	{ "function", 0, "GLOB,...", OPT_LIST(struct load_options, selection.functions), \
	  "only functions with these names; NAME@FILE is the one of that source file" }
#define HIDE_OPTION \
	{ "hide", 0, "GLOB,...", OPT_LIST(struct load_options, selection.hide), \
	  "leave out these functions" }
#define CONTEXT_OPTION \
	{ "context", 0, "NAME,...", OPT_CONTEXTS(struct load_options, selection.contexts), \
	  "only calls in these contexts: task, softirq, hardirq, nmi" }
#define CPUS_OPTION \
	{ "cpus", 0, "LIST", OPT_CPUS(struct load_options, selection.cpus), \
	  "only calls on these CPUs, such as 0-3,8" }
#define EVENT_OPTION \
	{ "event", 0, "NAME", OPT_STRING(struct load_options, event), \
	  "read the samples of this perf event, if the file has several" }

const struct option selection_options[] = {
	FILTER_OPTION,
	FUNCTION_OPTION,
	{ "module", 0, "GLOB,...", OPT_LIST(struct load_options, selection.modules),
	  "only functions of these modules; vmlinux is the kernel itself" },
	{ "under", 0, "GLOB,...", OPT_LIST(struct load_options, selection.under),
	  "only what these functions call, directly or through others" },
	{ "above", 0, "GLOB,...", OPT_LIST(struct load_options, selection.above),
	  "only what calls these functions, directly or through others" },
	{ "depth", 0, "N", OPT_LIMIT(struct load_options, selection.depth),
	  "follow --under or --above for at most N calls" },
	{ "indirect", 0, NULL, OPT_FLAG(struct load_options, selection.indirect),
	  "only calls through function pointers and static calls" },
	HIDE_OPTION,
	{ "min-calls", 0, "N", OPT_COUNT(struct load_options, selection.min_calls),
	  "only edges (caller/callee pairs) with at least N calls" },
	{ "inside", 0, NULL, OPT_FLAG(struct load_options, selection.inside),
	  "only edges whose caller and callee are both selected" },
	{ "task", 0, "GLOB,...", OPT_LIST(struct load_options, selection.tasks),
	  "only the calls of tasks with these names" },
	CONTEXT_OPTION,
	CPUS_OPTION,
	{ "time", 0, "A..B", OPT_TIME_RANGE(struct load_options, selection.time),
	  "only calls in this period, such as 1s..2.5s; needs intervals or a trace" },
	{ "weight", 0, "WHAT", OPT_CHOICE(struct load_options, weight, weight_choices),
	  "measure by calls, cpu, wait, time (both), or perf's period (calls)" },
	EVENT_OPTION,
	{ "inline", 0, NULL, OPT_FLAG(struct load_options, show_inlined),
	  "show inlined functions between caller and callee" },
	{ "raw", 0, NULL, OPT_FLAG(struct load_options, raw),
	  "show calls as recorded: repair no tail calls, fold no compiler clones" },
	{},
};

const struct option coverage_selection_options[] = {
	FILTER_OPTION,
	FUNCTION_OPTION,
	{ "module", 0, "GLOB,...", OPT_LIST(struct load_options, selection.modules),
	  "only functions of these modules, even if nothing of them ran" },
	HIDE_OPTION,
	CONTEXT_OPTION,
	CPUS_OPTION,
	EVENT_OPTION,
	{},
};

const struct option symmap_file_options[] = {
	{ "symmap", 0, "FILE", OPT_STRING(struct load_options, symmap),
	  "take source paths from this file of name|path lines, not from debug files" },
	{},
};

const struct option debug_options[] = {
	{ "vmlinux", 0, "FILE", OPT_STRING(struct debug_search, vmlinux),
	  "the kernel's debug file: a vmlinux with DWARF" },
	{ "module-file", 0, "FILE", OPT_FILES(struct debug_search, module_files),
	  "the .ko of a module that is not installed; can be repeated" },
	{ "debug-dir", 0, "DIR", OPT_DIRECTORY(struct debug_search, dirs),
	  "look for debug files here, not in the usual places; can be repeated" },
	{},
};

const struct option source_options[] = {
	{ "source", 0, "DIR", { parse_directory },
	  "the kernel's source tree; can be repeated" },
	{},
};

const struct option normalize_options[] = {
	{ "normalize", 0, NULL, { parse_flag },
	  "scale the counts of AFTER to the same total as BEFORE" },
	{},
};
/* clang-format on */

/* --event is the one option of the selection that takes effect while the file is read. */
bool option_is_event(const struct option *option)
{
	return streq(option->name, "event");
}

/* Returns the operand at @index, or the default recording if it was left out. */
const char *recording_operand(const struct arguments *arguments, u32 index)
{
	return index < arguments->operands.nr ? arguments->operands.at[index] : DEFAULT_RECORDING;
}
