// SPDX-License-Identifier: GPL-2.0-only
/* Writing a recording, which may not be there to take a second time. */
#include "record/save.h"
#include "snapshot/write.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/places.h"
#include "util/tempfile.h"

#define NO_ROOM "there was no room for them"

int open_recording(struct outfile *file, const char *name)
{
	return outfile_open(file, name, OUTFILE_KEEP_OLD);
}

static int write_out(struct outfile *file, const struct recording *recording)
{
	file->flags |= privacy_of(&recording->profile->trace);
	write_snapshot(file->stream, recording->profile, recording->intervals);
	return outfile_commit(file);
}

static int write_to(const char *path, u32 flags, const struct recording *recording)
{
	struct outfile file;

	return outfile_open(&file, path, OUTFILE_KEEP_OLD | flags) ?: write_out(&file, recording);
}

/* Returns the name of a new file in the first temporary directory that has room, or NULL. */
const char *rescue_recording(const struct recording *recording)
{
	/* The last is in memory, for a machine with one disk. */
	const char *const dirs[] = { temp_dir(), "/var/tmp", "/dev/shm" };
	char *name = tempfile_random_name("kmag-", ".snap");
	const char *saved = NULL;

	for (size_t i = 0; !saved && i < ARRAY_SIZE(dirs); i++) {
		char *path = xasprintf("%s/%s", dirs[i], name);

		if (!write_to(path, OUTFILE_PRIVATE, recording))
			saved = intern(path);
		free(path);
	}
	free(name);
	return saved;
}

/* This also frees the room that they took on the disk. */
void drop_intervals(struct recording *recording, const char *why)
{
	fclose(recording->intervals);
	recording->intervals = NULL;
	recording->profile->interval_ns = 0;
	vec_push(&recording->profile->warnings,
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

/* Closes @file. If that cannot be written, the recording goes elsewhere, whole if it can. */
int save_recording(struct outfile *file, struct recording *recording)
{
	const char *name = file->name, *why, *saved;
	bool can_retry = file->path;

	if (!write_out(file, recording)) {
		note("wrote %s: %s", name, profile_summary(recording->profile));
		note_alerts(recording->profile);
		return 0;
	}
	why = intern(last_error());
	saved = rescue_recording(recording);
	if (!saved && recording->intervals) {
		drop_intervals(recording, NO_ROOM);
		if (can_retry && !write_to(name, 0, recording)) {
			note_alerts(recording->profile);
			return fail("%s. Only the totals are in %s", why, name);
		}
		saved = rescue_recording(recording);
	}
	if (!saved)
		return fail("%s. No temporary directory could take the recording either", why);
	note_alerts(recording->profile);
	return fail("%s. The recording is in %s instead", why, saved);
}

/* In a guest, which has no other place that outlasts it. The host does the talking. */
int save_for_host(struct outfile *file, struct recording *recording)
{
	const char *name = file->name;

	if (!write_out(file, recording))
		return 0;
	if (!recording->intervals)
		return -1;
	drop_intervals(recording, NO_ROOM);
	return write_to(name, 0, recording) ?: EXIT_FAILURE;
}
