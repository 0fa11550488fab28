// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/debuginfod.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#ifdef HAVE_LIBDEBUGINFOD
#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <time.h>
#include <unistd.h>

#define STALL_LIMIT_S "15"
#define TIME_LIMIT_S "600"

static struct {
	const char *name;
	bool announced;
	time_t shown;
} transfer;

/*
 * libdebuginfod is loaded only on demand: with libcurl, loading it takes longer than a whole
 * report.
 */
#define CALL(library, function, ...) ((typeof(&function))dlsym(library, #function))(__VA_ARGS__)

static int show_progress(debuginfod_client *client, long done, long size)
{
	if (!transfer.announced)
		note("asking %s for the debug file of %s",
		     intern(getenv(DEBUGINFOD_URLS_ENV_VAR) ?: ""), transfer.name);
	transfer.announced = true;
	if (size > 0 && time(NULL) != transfer.shown) {
		progress_show("%sB of %sB", abbreviated(done).text, abbreviated(size).text);
		transfer.shown = time(NULL);
	}
	return 0;
}

static int download(void *library, const char *build_id, char **path)
{
	debuginfod_client *client = CALL(library, debuginfod_begin);
	int fd;

	if (!client)
		out_of_memory();
	setenv("DEBUGINFOD_TIMEOUT", STALL_LIMIT_S, false);
	setenv("DEBUGINFOD_MAXTIME", TIME_LIMIT_S, false);
	setenv("DEBUGINFOD_RETRY_LIMIT", "0", false);
	CALL(library, debuginfod_set_progressfn, client, show_progress);
	fd = CALL(library, debuginfod_find_debuginfo, client, (const unsigned char *)build_id, 0,
		  path);
	CALL(library, debuginfod_end, client);
	progress_clear();
	return fd;
}

static const char *fetch(const char *name, const char *build_id, bool *give_up)
{
	void *library = dlopen("libdebuginfod.so.1", RTLD_LAZY);
	const char *found = NULL;
	char *path = NULL;
	int fd;

	if (!library) {
		note("DEBUGINFOD_URLS is set, but libdebuginfod1 is not installed");
		*give_up = true;
		return NULL;
	}
	transfer = (typeof(transfer)){ .name = name };
	fd = download(library, build_id, &path);
	if (fd >= 0) {
		found = intern(path);
		close(fd);
	} else if (fd != -ENOENT) {
		note("giving up on DEBUGINFOD_URLS: %s; DEBUGINFOD_TIMEOUT and DEBUGINFOD_MAXTIME set the patience, in seconds",
		     strerror(-fd));
		*give_up = true;
	}
	free(path);
	return found;
}

#else

static const char *fetch(const char *name, const char *build_id, bool *give_up)
{
	note("DEBUGINFOD_URLS is set, but this kmag was built without libdebuginfod-dev");
	*give_up = true;
	return NULL;
}

#endif

/*
 * Returns the file's path in libdebuginfod's cache, or NULL. After a server has failed, no more
 * files are requested.
 */
const char *fetch_debug_file(const char *name, const char *build_id)
{
	const char *urls = getenv("DEBUGINFOD_URLS");
	static bool given_up;

	return urls && *urls && !given_up ? fetch(name, build_id, &given_up) : NULL;
}
