// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli/live-options.h"
#include "record/machine.h"
#include "record/signals.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define MAX_PID 4194304

struct recorder_setup live_setup = { .entries = KMAG_ENTRIES_DEFAULT };
struct hook_filter hook_filter;
struct hook_sources hook_sources = { &debug_search };
static const char *ko;

static int parse_pid(const char *text, void *result)
{
	return parse_within(text, result, 1, MAX_PID);
}

int parse_entries(const char *text, void *result)
{
	return parse_within(text, result, KMAG_ENTRIES_MIN, KMAG_ENTRIES_MAX);
}

static int parse_cpumask(const char *text, void *result)
{
	return cpu_set_parse_mask(result, text);
}

static int parse_engine(const char *text, void *result)
{
	static const char *const engines[] = { "callback", "direct", NULL };

	*(bool *)result = streq(text, "direct");
	return choose(text, engines, sizeof(*engines)) ? 0 : -1;
}

/* clang-format off */
const struct option scope_options[] = {
	{ "pid", 'p', "PID", parse_pid, &live_setup.pid, "this process, with all its threads" },
	{ "cgroup", 0, "PATH", parse_string, &live_setup.cgroup, "the tasks in and below this cgroup" },
	{ "cpus", 0, "LIST", parse_cpus, &live_setup.cpus, "only on these CPUs: 0-3,8" },
	{ "cpumask", 0, "HEX", parse_cpumask, &live_setup.cpus, "the same as a mask: 1 is CPU 0" },
	{ "context", 0, "NAME,...", parse_contexts, &live_setup.contexts,
	  "task, softirq, hardirq, nmi (all; with a scope, the first two)" },
	{ "follow", 0, NULL, parse_flag, &live_setup.follow, "also the work items that the scope queues" },
	{},
};

const struct option counting_options[] = {
	{ "entries", 0, "N", parse_entries, &live_setup.entries, "distinct edges for each CPU (65536)" },
	{ "engine", 0, "NAME", parse_engine, &live_setup.direct, "callback, or direct, which is cheaper" },
	{},
};

const struct option hook_options[] = {
	{ "function", 0, "GLOB,...", parse_list, &hook_filter.functions, "only these functions" },
	{ "exclude", 0, "GLOB,...", parse_list, &hook_filter.exclude, "not these" },
	{ "hide", 0, "GLOB,...", parse_list, &hook_filter.exclude, "the same as --exclude" },
	{ "module", 0, "GLOB,...", parse_list, &hook_filter.modules, "only these modules, or vmlinux" },
	{ "filter", 0, "PATH,...", parse_list, &hook_filter.paths, "only these source paths" },
	{},
};

const struct option module_options[] = {
	{ "ko", 0, "FILE", parse_string, &ko, "the module to load, if none is loaded" },
	{},
};
/* clang-format on */

/* @command may be NULL. With another scope, it only says how long to record. */
int live_choose_scope(char **command, bool all)
{
	struct recorder_setup *setup = &live_setup;

	if (all + !!setup->pid + !!setup->cgroup > 1)
		return usage_error("give only one of --pid, --cgroup and --all");
	if (setup->pid)
		setup->scope = KMAG_SCOPE_PROCESS;
	else if (setup->cgroup)
		setup->scope = KMAG_SCOPE_CGROUP;
	else
		setup->scope = command && !all ? KMAG_SCOPE_COMMAND : KMAG_SCOPE_OTHERS;

	if (setup->follow && setup->scope == KMAG_SCOPE_OTHERS)
		return usage_error(
			"--follow goes with a command, --pid or --cgroup; the whole system has all work already");
	if (!setup->contexts)
		setup->contexts = setup->scope == KMAG_SCOPE_OTHERS ?
					  KMAG_ALL_CONTEXTS :
					  BIT(KMAG_TASK) | BIT(KMAG_SOFTIRQ);
	return 0;
}

/* A command's arguments and its directory may be secret, and this text goes into every picture. */
static const char *scope_text(char **command, const char *title)
{
	const struct recorder_setup *setup = &live_setup;
	const char *text = "the whole system";

	if (setup->pid)
		text = internf("process %u (%s)", setup->pid,
			       first_line(internf("/proc/%u/comm", setup->pid)));
	else if (setup->cgroup)
		text = internf("cgroup %s", setup->cgroup);
	else if (command && setup->scope == KMAG_SCOPE_COMMAND)
		text = internf("'%s'", title ?: path_base(*command));
	if (title && setup->scope != KMAG_SCOPE_COMMAND)
		text = internf("'%s': %s", title, text);
	if (setup->follow)
		text = internf("%s and the work that it queued", text);
	if (setup->contexts == KMAG_ALL_CONTEXTS)
		return text;
	return internf("%s in %s context", text, contexts_text(setup->contexts));
}

/* Load and hook, but do not count yet. The caller ends @live, also after a failure. */
int live_begin(struct live *live, char **command, const char *title)
{
	*live = (struct live){ .recorder.fd = -1, .scope = scope_text(command, title) };
	live_setup.hooks = &live->hooks;
	if (recorder_preflight() ||
	    hooks_plan(&live->hooks, &hook_filter, &hook_sources, command ? HOOKS_MAY_LOAD : 0))
		return -1;
	signals_hold();
	if (recorder_open(&live->recorder, ko) || recorder_set_up(&live->recorder, &live_setup))
		return -1;
	if (live->recorder.lacks_direct)
		note("the direct engine %s; using the callback",
		     live_setup.chain_entries ? "counts no chains" :
						"needs x86-64 without PREEMPT_RT");
	return 0;
}

void live_end(struct live *live)
{
	recorder_close(&live->recorder);
	hooks_free(&live->hooks);
}

/* Is the process of --pid gone, or a zombie without threads? */
bool live_process_has_ended(void)
{
	static int fd = -1;
	struct pollfd poller = { .events = POLLIN };

	if (!live_setup.pid)
		return false;
	if (fd < 0)
		fd = syscall(SYS_pidfd_open, live_setup.pid, 0);
	poller.fd = fd;
	return fd < 0 ? errno == ESRCH : poll(&poller, 1, 0) > 0;
}
