// SPDX-License-Identifier: GPL-2.0-only
/* The steps that record, trace and top share before counting starts, and after it ends. */
#include <errno.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/attach.h"
#include "record/device-recorder.h"
#include "record/ftrace/ftrace-recorder.h"
#include "record/running-kernel.h"
#include "record/signals.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

/*
 * Sets the scope and the default contexts in @setup. @command, which may be NULL, is the scope
 * unless --pid, --cgroup or @all chooses another; then it only sets how long to record.
 */
int recorder_choose_scope(struct recorder_setup *setup, char **command, bool all)
{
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
	if (setup->engine == ENGINE_FTRACE && setup->follow)
		return usage_error("--follow needs the module; leave it out, or --engine ftrace");
	if (!setup->contexts)
		setup->contexts = setup->scope == KMAG_SCOPE_OTHERS ?
					  KMAG_ALL_CONTEXTS :
					  BIT(KMAG_TASK) | BIT(KMAG_SOFTIRQ);
	return 0;
}

/*
 * This text goes into every picture, so it omits the command's directory and arguments, which
 * may be secret.
 */
static const char *describe_scope(const struct recorder_setup *setup, char **command,
				  const char *title)
{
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

static bool needs_module(const struct recorder_setup *setup)
{
	return setup->needs_chains || setup->follow || setup->traces;
}

static int open_recorder(struct recorder *recorder, const struct recorder_setup *setup,
			 const char *ko)
{
	const char *why;

	remove_stale_instances();
	if (setup->engine == ENGINE_FTRACE)
		return ftrace_recorder_open(recorder, setup);
	if (module_is_loaded("kmag") || !load_module(recorder, ko))
		return device_recorder_open(recorder, setup);
	if (setup->engine != ENGINE_DEFAULT || needs_module(setup) || (ko && access(ko, R_OK)))
		return -1;
	why = intern(last_error());
	if (ftrace_recorder_open(recorder, setup))
		return fail("%s. Without the module: %s", why, last_error());
	note("counting with ftrace, which is slower and gives only pairs, because %s", why);
	return 0;
}

/*
 * Loads the module and hooks the functions, but does not start counting. @command and @title may
 * be NULL. The caller calls attachment_end(), also after a failure.
 */
int attachment_begin(struct attachment *attachment, const struct attach_options *options,
		     char **command, const char *title)
{
	struct hook_sources sources = { &options->debug, options->by_path };
	struct recorder *recorder = &attachment->recorder;

	*attachment = (struct attachment)ATTACHMENT_INIT;
	attachment->setup = options->setup;
	attachment->setup.hooks = &attachment->hooks;
	attachment->scope_text = describe_scope(&options->setup, command, title);

	if (recorder_preflight())
		return -1;
	/* A trace hooks the points of its plan, to which the filter has been applied already. */
	if (!options->setup.traces && hooks_plan(&attachment->hooks, &options->filter, &sources,
						 command ? HOOKS_MAY_LOAD : 0))
		return -1;
	signals_hold();
	if (open_recorder(recorder, &attachment->setup, options->ko))
		return -1;
	if (options->setup.engine == ENGINE_DIRECT && recorder->engine != KMAG_ENGINE_DIRECT)
		note("the direct engine needs x86-64 without PREEMPT_RT; using the callback");
	return 0;
}

void attachment_end(struct attachment *attachment)
{
	recorder_close(&attachment->recorder);
	hooks_free(&attachment->hooks);
	if (attachment->pidfd >= 0)
		close(attachment->pidfd);
	attachment->pidfd = -1;
}

/* Is the process of --pid gone, or a zombie without threads? False if there is no --pid. */
bool attached_process_has_ended(struct attachment *attachment)
{
	struct pollfd poller = { .events = POLLIN };

	if (!attachment->setup.pid)
		return false;
	if (attachment->pidfd < 0)
		attachment->pidfd = syscall(SYS_pidfd_open, attachment->setup.pid, 0);
	poller.fd = attachment->pidfd;
	return poller.fd < 0 ? errno == ESRCH : poll(&poller, 1, 0) > 0;
}
