// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <unistd.h>

#include "model/match.h"
#include "record/by-path.h"
#include "record/session-vm.h"
#include "record/signals.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

/* A build tree has the debug files of its kernel. */
static void search_near_kernel(void)
{
	const char *kernel = session_setup.kernel;
	char *path = kernel && !debug_search.dirs.nr ? realpath(kernel, NULL) : NULL;
	const char *tree = path ? intern(path) : NULL;

	for (int up = 0; tree && up <= 4 && !debug_search.dirs.nr; up++, tree = path_dir(tree))
		if (access(internf("%s/include/config/kernel.release", tree), F_OK) == 0)
			vec_push(&debug_search.dirs, tree);
	free(path);
}

/* For the kmag in a guest. */
void add_command_words(string_list *words, const struct session *session)
{
	vec_push(words, "--");
	for (char **word = session->argv; word && *word; word++)
		vec_push(words, *word);
}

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
	*guest = (struct guest){ session_setup.kernel, verb,
				 .command_flags = command_flags(session) };
	if (session->argv && !session_setup.dry_run)
		guest->program = *session->argv;
	search_near_kernel();
	signals_hold();
	return check_guest_cpus(&live_setup.cpus) ?: guest_prepare(guest);
}

static int hand_over_paths(const struct guest *guest, const struct profile *kernel,
			   string_list *words)
{
	bool with_vmlinux = !hook_filter.modules.nr ||
			    module_matches(&hook_filter.modules, VMLINUX);
	placed_list placed = {};
	int err = by_path_find(&placed, kernel, with_vmlinux, &hook_filter.paths, &debug_search) ?:
			  by_path_write(&placed, internf("%s/by-path", guest->dir));

	vec_push(words, "--by-path=" GUEST_DIR "/by-path");
	vec_free(&placed);
	return err;
}

/* Do on the host what can be done of hooks_plan(). Adds to the @words for the guest's kmag. */
int session_plan_guest_hooks(const struct session *session, struct guest *guest, string_list *words)
{
	struct profile kernel = {};
	string_list limits = {};
	int err = 0;

	hook_filter_describe(&limits, &hook_filter);
	if (limits.nr) {
		guest_add_objects(guest, &kernel);
		err = hooks_check(&kernel, &hook_filter, &debug_search,
				  session->argv ? HOOKS_MAY_LOAD : 0);
	}
	if (!err && hook_filter.paths.nr)
		err = hand_over_paths(guest, &kernel, words);
	if (!session_setup.dry_run && !hook_filter.functions.nr && !hook_filter.exclude.nr &&
	    !hook_filter.modules.nr && !hook_filter.paths.nr)
		guest_keep_hooked(guest, &live_setup);
	vec_free(&limits);
	profile_free(&kernel);
	return err;
}

/* The host stops a guest's kmag with SIGTERM, whatever the cause. */
static void correct_stop_reason(struct profile *profile, const struct guest *guest)
{
	if (profile->stop_reason != signal_reason(SIGTERM))
		return;
	if (guest->signal) {
		profile->stop_reason = stopped_by_signal(guest->signal);
	} else if (guest->output_failed) {
		profile->stop_reason = "the command's output could not be written";
		note("stopped, as %s", profile->stop_reason);
	}
}

/*
 * In place of the session's profile. @status and @recording are from guest_record().
 * @recording stays open.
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
	correct_stop_reason(&session->profile, guest);
	return err;
}
