/* SPDX-License-Identifier: GPL-2.0-only */
/* A picture on its way to a file: first as source, then through dot or gnuplot. */
#ifndef KMAG_RENDER_IMAGE_H
#define KMAG_RENDER_IMAGE_H

#include "render/render.h"

enum image_tool { TOOL_DOT, TOOL_GNUPLOT, TOOL_NONE /* kmag writes the SVG itself */ };

struct image {
	enum image_tool tool;
	enum image_format format;
	const char *path;
	u32 file_flags; /* for outfile_open() */
	FILE *stream; /* if set, it takes the place of the file */
	bool is_page; /* HTML, with the SVG in it */
	bool patient; /* a long layout was asked for */
	char *source;
	size_t size;
};

int image_init(struct image *image, enum image_tool tool, const char *path);
int image_check_tool(const struct image *image);
FILE *image_begin(struct image *image);
int image_finish(struct image *image, FILE *source);

#endif
