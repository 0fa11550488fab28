// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <unistd.h>

#include "util/log.h"

#define ERASE_TO_END "\033[K"

static bool shows_progress;

bool progress_show(const char *fmt, ...)
{
	va_list args;

	if (!isatty(STDERR_FILENO))
		return false;
	fputs("\rkmag: ", stderr);
	va_start(args, fmt);
	vfprintf(stderr, fmt, args);
	va_end(args);
	fputs(ERASE_TO_END, stderr);
	shows_progress = true;
	return true;
}

void progress_clear(void)
{
	if (shows_progress)
		fputs("\r" ERASE_TO_END, stderr);
	shows_progress = false;
}

void note(const char *fmt, ...)
{
	va_list args;

	progress_clear();
	fputs("kmag: ", stderr);
	va_start(args, fmt);
	vfprintf(stderr, fmt, args);
	va_end(args);
	fputc('\n', stderr);
}

void out_of_memory(void)
{
	note("out of memory");
	_Exit(EXIT_FAILURE);
}

/* Return what a library's @print writes to stdout, which never gets it. The caller frees the text. */
char *capture_stdout(void (*print)(void *context), void *context)
{
	FILE *real_stdout = stdout, *memory;
	char *text = NULL;
	size_t size;

	memory = open_memstream(&text, &size);
	if (!memory)
		out_of_memory();
	stdout = memory;
	print(context);
	stdout = real_stdout;
	if (fclose(memory))
		out_of_memory();
	return text;
}
