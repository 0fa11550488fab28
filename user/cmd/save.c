// SPDX-License-Identifier: GPL-2.0-only
/* Writing a recording, which may not be there to take a second time. */
#include <unistd.h>

#include "cmd/save.h"
#include "render/render.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/places.h"
#include "util/text.h"

static void give_to_sudo_user(const struct outfile *file)
{
	u64 uid, gid;

	if (!file->target || geteuid() || !parse_u64(getenv("SUDO_UID") ?: "", 10, &uid) ||
	    !parse_u64(getenv("SUDO_GID") ?: "", 10, &gid))
		return;
	if (fchown(fileno(file->stream), uid, gid))
		note("%s will belong to root: %m", file->name);
}

static int write_out(struct outfile *file, const struct profile *profile, FILE *intervals)
{
	give_to_sudo_user(file);
	render_snapshot(file->stream, profile, intervals);
	return outfile_commit(file);
}

static void rescue(const struct profile *profile, FILE *intervals)
{
	char *path = xasprintf("%s/kmag-XXXXXX.snap", temp_dir());
	const char *why = intern(last_error());
	int fd = mkstemps(path, strlen(".snap"));
	struct outfile file;

	if (fd >= 0 && !outfile_open(&file, path) && !write_out(&file, profile, intervals)) {
		set_error("%s. The recording is in %s instead", why, path);
	} else {
		if (fd >= 0)
			unlink(path);
		set_error("%s", why);
	}
	if (fd >= 0)
		close(fd);
	free(path);
}

/* Closes @file. If that cannot be written, the recording goes to a temporary file. */
int save_recording(struct outfile *file, const struct profile *profile, FILE *intervals)
{
	const char *name = file->name;
	string_list alerts = {};

	if (write_out(file, profile, intervals)) {
		rescue(profile, intervals);
		return -1;
	}
	note("wrote %s: %s", name, profile_summary(profile));
	profile_add_alerts(profile, &alerts);
	vec_for_each(alert, &alerts)
		note("%s", *alert);
	vec_free(&alerts);
	return 0;
}
