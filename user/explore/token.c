// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "explore/token.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/invoker.h"
#include "util/outfile.h"
#include "util/text.h"

#define TOKEN_BYTES 16
#define TOKEN_DIGITS (2 * TOKEN_BYTES)

/* Returns a random token, interned, or NULL after an error. */
const char *token_new(void)
{
	unsigned char bytes[TOKEN_BYTES];

	if (getrandom(bytes, sizeof(bytes), 0) == sizeof(bytes))
		return hex_text(bytes, sizeof(bytes));
	set_error("cannot get random bytes for the token: %m");
	return NULL;
}

static const char *create(const char *path)
{
	const char *token = token_new();
	struct outfile file;

	if (!token || outfile_open(&file, path, OUTFILE_PRIVATE))
		return NULL;
	fprintf(file.stream, "%s\n", token);
	return outfile_commit(&file) ? NULL : token;
}

/* Like token_new(), but reads the token from @path, which is created if it does not exist. */
const char *token_kept(const char *path)
{
	char text[TOKEN_DIGITS + 1] = "";
	const char *token = NULL;
	struct stat status;
	int fd;

	if (invoker_enter())
		return NULL;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	invoker_leave();
	if (fd < 0 && errno == ENOENT)
		return create(path);
	if (fd < 0 || fstat(fd, &status) || read(fd, text, TOKEN_DIGITS) < 0)
		set_error("cannot read %s: %m; choose another --token-file", path);
	else if (strspn(text, "0123456789abcdef") != TOKEN_DIGITS)
		set_error("%s holds no token; name a new file, and kmag makes one", path);
	else if (status.st_mode & (S_IRWXG | S_IRWXO))
		set_error("others have access to %s; delete it, and kmag makes a new token", path);
	else
		token = intern(text);
	close(fd);
	return token;
}
