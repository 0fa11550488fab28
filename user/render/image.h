/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a picture: a renderer makes its source, and dot or gnuplot converts that. */
#ifndef KMAG_RENDER_IMAGE_H
#define KMAG_RENDER_IMAGE_H

#include <stdio.h>

#include "util/child.h"

enum image_format { IMAGE_SVG, IMAGE_PDF, IMAGE_PNG, IMAGE_SOURCE };

enum image_tool { TOOL_DOT, TOOL_GNUPLOT, TOOL_NONE /* kmag writes the SVG itself */ };

struct image {
	enum image_tool tool;
	enum image_format format;
	const char *path;
	FILE *stream; /* if set, the picture goes here and not to @path */
	u32 file_flags; /* for outfile_open() */
	bool is_page; /* HTML, with the SVG in it */
	bool patient; /* the user asked for many nodes, so dot gets more time */
	struct child_process process; /* the tool, after image_start_tool() */
	char *source;
	size_t size;
};

int image_init(struct image *image, enum image_tool tool, const char *path);
int image_check_tool(const struct image *image);
void image_start_tool(struct image *image);
FILE *image_begin(struct image *image);
int image_finish(struct image *image, FILE *source);

#endif
