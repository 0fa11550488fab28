// SPDX-License-Identifier: GPL-2.0-only
/* Refuses an output path that would destroy a recording, which may be impossible to repeat. */
#include <sys/stat.h>

#include "import/formats.h"
#include "render/output-path.h"
#include "util/outfile.h"

/* Fails if @path is a recording. A descriptor always passes: writing to it replaces no file. */
int check_output_path(const char *path)
{
	if (outfile_descriptor(path) < 0 && is_recording(path))
		return fail("%s is a recording, and will not be written over; choose another name",
			    path);
	return 0;
}

static bool is_same_file(const char *a, const char *b)
{
	struct stat x, y;

	return !stat(a, &x) && !stat(b, &y) && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

/*
 * Exported snapshots and folded stacks are recordings themselves, so an export may replace a
 * file of its own @format, unless that file is its @source.
 */
int check_export_path(const char *path, const char *format, const char *source)
{
	if (streq(recording_format(path) ?: "", format) && !is_same_file(source, path))
		return 0;
	return check_output_path(path);
}
