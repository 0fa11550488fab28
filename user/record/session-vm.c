// SPDX-License-Identifier: GPL-2.0-only
/* Prepares a guest and the command line of its kmag, and reads the guest's recording. */
#include <signal.h>
#include <unistd.h>

#include "model/match.h"
#include "record/by-path.h"
#include "record/session-vm.h"
#include "record/signals.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"

/* Ends the command line of the guest's kmag with the user's options and @command, if any. */
void add_guest_words(string_list *words, const string_list *forwarded, char **command)
{
	vec_for_each(word, forwarded)
		vec_push(words, *word);
	vec_push(words, "--");
	for (char **word = command; word && *word; word++)
		vec_push(words, *word);
}

/* Fails if @cpus names only CPUs that a guest lacks. */
static int check_guest_cpus(const struct cpu_set *cpus)
{
	for (u32 cpu = 0; cpu < GUEST_CPUS; cpu++)
		if (cpu_set_is_empty(cpus) || cpu_set_has(cpus, cpu))
			return 0;
	return fail("--cpus %s: a guest has only CPUs 0-%d", cpu_set_text(cpus), GUEST_CPUS - 1);
}

/* The caller destroys @guest, also after a failure. */
int session_prepare_guest(struct session *session, struct guest *guest, const char *verb)
{
	const struct session_options *options = session->options;

	*guest = (struct guest){ options->kernel, verb,
				 .command_flags = session_command_flags(session) };
	if (options->command && !options->dry_run)
		guest->program = *options->command;
	signals_hold();
	return check_guest_cpus(&options->attach.setup.cpus) ?: guest_prepare(guest);
}

/* Resolves --filter on the host, since a guest reads debug files slowly, and passes the result. */
static int hand_over_paths(const struct guest *guest, const struct profile *kernel,
			   const struct attach_options *options, string_list *words)
{
	const string_list *modules = &options->filter.modules;
	bool with_vmlinux = !modules->nr || module_matches(modules, VMLINUX);
	__cleanup(profile_free) struct profile wanted = {};
	__autofree located_list located = {};

	profile_add_kernel(&wanted, guest->release);
	vec_for_each(object, &kernel->objects)
		if (!object_is_vmlinux(object) &&
		    (!modules->nr || module_matches(modules, object->name)))
			profile_object(&wanted, object->name, 1);
	if (by_path_find(&located, &wanted, with_vmlinux, &options->filter, &options->debug))
		return -1;
	vec_push(words, "--by-path=" GUEST_DIR "/by-path");
	return by_path_write(&located, internf("%s/by-path", guest->dir));
}

/*
 * Does the part of hooks_plan() that the host can do, so that a wrong name fails before the guest
 * boots. Adds to @words, the command line of the guest's kmag.
 */
int session_plan_guest_hooks(const struct session *session, struct guest *guest, string_list *words)
{
	const struct attach_options *options = &session->options->attach;
	const struct hook_filter *filter = &options->filter;
	__cleanup(profile_free) struct profile kernel = {};
	int err = 0;

	if (hook_filter_narrows(filter) || filter->under.nr || filter->until.nr) {
		guest_add_objects(guest, &kernel);
		err = hooks_check(&kernel, filter, &options->debug,
				  session->options->command ? HOOKS_MAY_LOAD : 0);
	}
	if (!err && hook_filter_needs_source(filter))
		err = hand_over_paths(guest, &kernel, options, words);
	if (!session->options->dry_run && !hook_filter_narrows(filter))
		guest_keep_hooked(guest, &options->setup);
	return err;
}

/* The host always stops the guest's kmag with SIGTERM. Replace that reason with the real one. */
static void correct_stop_reason(struct session *session, const struct guest *guest)
{
	struct profile *profile = &session->profile;

	if (profile->stop_reason != signal_reason(SIGTERM))
		return;
	if (guest->signal) {
		profile->stop_reason = stopped_by_signal(session, guest->signal);
	} else if (guest->output_failed) {
		profile->stop_reason = "the command's output could not be written";
		note("stopped, as %s", profile->stop_reason);
	}
}

/*
 * Replaces the session's profile with the guest's. @status and @recording come from
 * guest_record(). @recording stays open.
 */
int session_read_guest(struct session *session, const struct guest *guest, int status,
		       FILE *recording, int (*reader)(struct lines *lines, struct profile *profile))
{
	struct lines *lines;
	int err;

	if (!recording)
		return status ?: fail("the guest left no recording");
	session->has_failed = status != 0;
	profile_free(&session->profile);
	lines = lines_from_fd(dup(fileno(recording)), "the guest's recording");
	err = reader(lines, &session->profile);
	lines_close(lines);
	correct_stop_reason(session, guest);
	return err;
}
