/* SPDX-License-Identifier: GPL-2.0-only */
/* What all gnuplot scripts share. */
#ifndef KMAG_RENDER_GNUPLOT_GNUPLOT_H
#define KMAG_RENDER_GNUPLOT_GNUPLOT_H

#include "model/caption.h"
#include "render/image.h"

/* The width of a character in pixels. Only the widest letters of the font need more. */
#define CHAR_WIDTH 7.6

#define MAX_CURVES 6

extern const char *const curve_colors[MAX_CURVES];

struct chart {
	u32 width, height; /* of the plot itself, in pixels */
	u32 left, right; /* margins */
};

void gnuplot_begin(FILE *out, const struct caption *caption, const char *heading,
		   struct chart chart, enum image_format format);
void gnuplot_string(FILE *out, const char *text);
u32 gnuplot_margin(const char *label);
void gnuplot_curve_axes(FILE *out, const char *time_unit);

#endif
