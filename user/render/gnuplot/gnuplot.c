// SPDX-License-Identifier: GPL-2.0-only
#include "render/gnuplot/gnuplot.h"
#include "render/style.h"
#include "util/text.h"

#define LINE_HEIGHT 20
#define BOTTOM_MARGIN 60
#define EDGE 14
#define MAX_LABEL 80

/* Okabe and Ito's palette, whose colours colour-blind readers can tell apart. */
const char *const curve_colors[MAX_CURVES] = { "#0072b2", "#d55e00", "#009e73",
					       "#cc79a7", "#e69f00", "#56b4e9" };

/*
 * Quote @text for gnuplot. Backticks run commands in a double-quoted string, and gnuplot's
 * scanner can miss the end of a single-quoted one, so special characters go in octal. Octal
 * takes four digits: after a leading 0, gnuplot would read the text's next digit as the fourth.
 */
void gnuplot_string(FILE *out, const char *text)
{
	fputc('"', out);
	for (const char *at = text; *at; at++) {
		/* gnuplot's SVG leaves ">" as it is, and XML forbids that after "]]". */
		if (at - text >= 2 && skip_prefix(at - 2, "]]>"))
			fprintf(out, "\\%04ox%02x", '\\', *at);
		else if (strchr("\"'\\`@#;", *at))
			fprintf(out, "\\%04o", *at);
		else
			fputc(*at, out);
	}
	fputc('"', out);
}

static void set_terminal(FILE *out, enum image_format format, u32 width, u32 height)
{
	/*
	 * Each terminal scales fonts differently. These sizes give the same picture in all
	 * three.
	 */
	if (format == IMAGE_PDF)
		fprintf(out,
			"set terminal pdfcairo size %.2fin,%.2fin font '" FONT
			",9.5' fontscale 0.75",
			width / 96.0, height / 96.0);
	else if (format == IMAGE_PNG)
		fprintf(out, "set terminal pngcairo size %u,%u font '" FONT ",9.5'", width, height);
	else
		fprintf(out, "set terminal svg size %u,%u font '" FONT ",12.6'", width, height);
	fputs(" noenhanced background 'white'\n", out);
}

struct heading_line {
	const char *text;
	const char *color;
};

/* Set up the page, with the heading and the caption. */
void gnuplot_begin(FILE *out, const struct caption *caption, const char *heading,
		   struct chart chart, enum image_format format)
{
	u32 width = chart.left + chart.width + chart.right, top, height, y = EDGE;
	VEC(struct heading_line) lines = {};

	vec_push(&lines, { heading, COLOR_TEXT });
	vec_push(&lines, { caption_title(caption), COLOR_QUIET });
	vec_for_each(alert, &caption->alerts)
		vec_push(&lines, { *alert, COLOR_LOSS });
	vec_for_each(remark, &caption->remarks)
		vec_push(&lines, { *remark, COLOR_QUIET });
	vec_for_each(line, &lines)
		width = MAX(width, 2 * EDGE + (u32)(7 * MIN(text_width(line->text), 200)));
	top = 2 * EDGE + lines.nr * LINE_HEIGHT;
	height = top + chart.height + BOTTOM_MARGIN;

	fputs("set encoding utf8\n", out);
	set_terminal(out, format, width, height);
	fprintf(out, "set lmargin at screen %.4f\n", (double)chart.left / width);
	fprintf(out, "set rmargin at screen %.4f\n", 1 - (double)chart.right / width);
	fprintf(out, "set tmargin at screen %.4f\n", 1 - (double)top / height);
	fprintf(out, "set bmargin at screen %.4f\n", (double)BOTTOM_MARGIN / height);
	fputs("set style line 100 linecolor rgb '#dadce0' linewidth 1\n", out);

	vec_for_each(line, &lines) {
		fputs("set label ", out);
		gnuplot_string(out, line->text);
		fprintf(out, " at screen %.4f, screen %.4f left textcolor rgb '%s'%s\n",
			(double)EDGE / width, 1 - (y + LINE_HEIGHT / 2.0) / height, line->color,
			line == lines.at ? " font '" FONT ":Bold'" : "");
		y += LINE_HEIGHT;
	}
	vec_free(&lines);
}

/* The pixels that a label beside the plot needs. */
u32 gnuplot_margin(const char *label)
{
	return 24 + (u32)(CHAR_WIDTH * MIN(text_width(label), MAX_LABEL));
}

/* Set up the axes for curves over time, with their key on the right. */
void gnuplot_curve_axes(FILE *out, const char *time_unit)
{
	fprintf(out, "set tics nomirror out scale 0.5\nset xlabel '%s'\n", time_unit);
	fputs("set grid ytics back linestyle 100\nset border 3 linecolor rgb '" COLOR_QUIET "'\n"
	      "set key at graph 1.01, graph 1 left top Left reverse samplen 2 spacing 1.3\n",
	      out);
}
