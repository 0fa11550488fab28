// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "render/style.h"
#include "util/intern.h"
#include "util/text.h"

#define MAX_ORIGIN 40

void heat_include(struct heat_scale *scale, u64 weight)
{
	if (weight && (!scale->least || weight < scale->least))
		scale->least = weight;
	scale->most = MAX(scale->most, weight);
}

double heat_of(const struct heat_scale *scale, u64 weight)
{
	/* The scale spans at least a factor of ten, so that nearly equal weights look alike. */
	double span = log(MAX((double)scale->most / (double)MAX(scale->least, 1), 10));

	return weight ? MAX(1 - log((double)scale->most / (double)weight) / span, 0) : 0;
}

/* Return a colour from cream to coral, as 0xRRGGBB. Black text is legible on all of them. */
u32 heat_color(double heat)
{
	static const u8 stops[][3] = { { 0xff, 0xfb, 0xea },
				       { 0xfe, 0xdf, 0x9a },
				       { 0xf9, 0x9b, 0x72 } };
	int stop = heat > 0.5;
	double part = 2 * heat - stop;
	u32 color = 0;

	for (int i = 0; i < 3; i++)
		color = color << 8 |
			(u32)lround(stops[stop][i] + part * (stops[stop + 1][i] - stops[stop][i]));
	return color;
}

/* Return a function's file or module, short enough for a label; "" if both are unknown. */
const char *node_origin(const struct node *node)
{
	const char *file = node->defined.file, *shorter = file, *slash;
	bool in_module = node->module && !streq(node->module, VMLINUX);

	if (!file)
		return in_module ? internf("[%s]", node->module) : "";
	while (strlen(shorter) > MAX_ORIGIN && (slash = strchr(shorter + 1, '/')))
		shorter = slash;
	return shorter == file ? file : internf("…%s", shorter);
}

/* Quote @text as the content of an HTML or SVG element. */
void xml_text(FILE *out, const char *text)
{
	for (; *text; text++) {
		if (strchr("&<>", *text))
			fprintf(out, "&#%d;", *text);
		else
			fputc(*text, out);
	}
}
