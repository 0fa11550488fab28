// SPDX-License-Identifier: GPL-2.0-only
/* Saves a recording. The run may be impossible to repeat, so a failed write is tried elsewhere. */
#include "model/caption.h"
#include "model/loss.h"
#include "record/save.h"
#include "snapshot/write.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/own-paths.h"
#include "util/tempfile.h"

#define NO_ROOM "there was no room for them"

int open_recording(struct outfile *file, const char *name)
{
	return outfile_open(file, name, OUTFILE_KEEP_OLD);
}

static int write_out(struct outfile *file, const struct pending_snapshot *snapshot)
{
	file->flags |= trace_privacy_flags(&snapshot->profile->trace);
	write_snapshot(file->stream, snapshot->profile, snapshot->intervals);
	return outfile_commit(file);
}

static int write_to(const char *path, u32 flags, const struct pending_snapshot *snapshot)
{
	struct outfile file;

	return outfile_open(&file, path, OUTFILE_KEEP_OLD | flags) ?: write_out(&file, snapshot);
}

/* Saves into the first temporary directory that has room. Returns the new path, or NULL. */
const char *rescue_recording(const struct pending_snapshot *snapshot)
{
	/* /dev/shm is in memory, for a machine whose only disk is full. */
	const char *const dirs[] = { temp_dir(), "/var/tmp", "/dev/shm" };
	char *name = tempfile_random_name("kmag-", ".snap");
	const char *saved = NULL;

	for (size_t i = 0; !saved && i < ARRAY_SIZE(dirs); i++) {
		char *path = xasprintf("%s/%s", dirs[i], name);

		if (!write_to(path, OUTFILE_PRIVATE, snapshot))
			saved = intern(path);
		free(path);
	}
	free(name);
	return saved;
}

/* Keeps only the totals, with a warning. Closing the intervals frees their disk space. */
void drop_intervals(struct pending_snapshot *snapshot, const char *why)
{
	fclose(snapshot->intervals);
	snapshot->intervals = NULL;
	snapshot->profile->interval_ns = 0;
	vec_push(&snapshot->profile->warnings,
		 internf("the intervals were left out, as %s; the totals are whole", why));
}

static void note_alerts(const struct profile *profile)
{
	string_list alerts = {};

	profile_add_alerts(profile, &alerts);
	vec_for_each(alert, &alerts)
		note("%s", *alert);
	vec_free(&alerts);
}

/*
 * Writes and closes @file. If that fails, the result is a failure, but the recording is saved in a
 * temporary directory or, as a last resort, without its intervals.
 */
int save_recording(struct outfile *file, struct pending_snapshot *snapshot)
{
	const char *name = file->name, *why, *saved;
	bool can_retry = file->path;

	if (!write_out(file, snapshot)) {
		note("wrote %s: %s", name, profile_summary(snapshot->profile));
		note_alerts(snapshot->profile);
		return 0;
	}
	why = intern(last_error());
	saved = rescue_recording(snapshot);
	if (!saved && snapshot->intervals) {
		drop_intervals(snapshot, NO_ROOM);
		if (can_retry && !write_to(name, 0, snapshot)) {
			note_alerts(snapshot->profile);
			return fail("%s. Only the totals are in %s", why, name);
		}
		saved = rescue_recording(snapshot);
	}
	if (!saved)
		return fail("%s. No temporary directory could take the recording either", why);
	note_alerts(snapshot->profile);
	return fail("%s. The recording is in %s instead", why, saved);
}

/*
 * Saves inside a guest, where no directory but the host's outlasts the run. Logs nothing, since
 * the host's kmag reports the result. Returns EXIT_FAILURE if only the totals were saved.
 */
int save_for_host(struct outfile *file, struct pending_snapshot *snapshot)
{
	const char *name = file->name;

	if (!write_out(file, snapshot))
		return 0;
	if (!snapshot->intervals)
		return -1;
	drop_intervals(snapshot, NO_ROOM);
	return write_to(name, 0, snapshot) ?: EXIT_FAILURE;
}
