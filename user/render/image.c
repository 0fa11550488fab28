// SPDX-License-Identifier: GPL-2.0-only
#include "render/image.h"
#include "util/child.h"
#include "util/error.h"
#include "util/outfile.h"
#include "util/text.h"

#define TIMEOUT_S 60
#define PATIENT_TIMEOUT_S 600

static const char *const extensions[] = {
	[IMAGE_SVG] = ".svg", [IMAGE_PDF] = ".pdf", [IMAGE_PNG] = ".png"
};

static const char *const source_extensions[][3] = {
	[TOOL_DOT] = { ".dot", ".gv" },
	[TOOL_GNUPLOT] = { ".gp", ".gnuplot", ".plt" },
};

/* The extension of @path says what to make. "-" gets the source. */
int image_init(struct image *image, enum image_tool tool, const char *path)
{
	const char *extension = strrchr(path_base(path), '.') ?: "";
	const char *const *sources = source_extensions[tool];

	*image = (struct image){ .tool = tool, .format = IMAGE_SOURCE, .path = path };
	if (streq(path, "-"))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(source_extensions[tool]) && sources[i]; i++)
		if (strcasecmp(extension, sources[i]) == 0)
			return 0;
	for (image->format = 0; image->format < IMAGE_SOURCE; image->format++)
		if (strcasecmp(extension, extensions[image->format]) == 0)
			return 0;
	return fail("cannot tell the format of '%s'; end the name in .svg, .pdf, .png or %s", path,
		    sources[0]);
}

static struct child tool_of(const struct image *image)
{
	static const char *const gnuplot[] = { "gnuplot", "--default-settings", NULL };
	static const char *const dot[][3] = {
		[IMAGE_SVG] = { "dot", "-Tsvg" },
		[IMAGE_PDF] = { "dot", "-Tpdf" },
		[IMAGE_PNG] = { "dot", "-Tpng" },
	};
	unsigned int timeout_s = image->patient ? PATIENT_TIMEOUT_S : TIMEOUT_S;

	if (image->tool == TOOL_GNUPLOT)
		return (struct child){ gnuplot, "gnuplot-nox (or gnuplot)", timeout_s,
				       "select less" };
	return (struct child){ dot[image->format], "graphviz", timeout_s,
			       "draw fewer --nodes, or select less" };
}

int image_check_tool(const struct image *image)
{
	struct child tool;

	if (image->format == IMAGE_SOURCE)
		return 0;
	tool = tool_of(image);
	if (!child_check(&tool))
		return 0;
	return fail("%s, or write the source to a %s file", last_error(),
		    source_extensions[image->tool][0]);
}

/* Returns the stream for the source, which image_finish() closes. */
FILE *image_begin(struct image *image)
{
	FILE *source = open_memstream(&image->source, &image->size);

	if (!source)
		out_of_memory();
	return source;
}

static int convert(const struct image *image, FILE *out)
{
	struct child tool;

	if (image->format == IMAGE_SOURCE) {
		fwrite(image->source, 1, image->size, out);
		return 0;
	}
	tool = tool_of(image);
	return child_run(&tool, image->source, image->size, out);
}

int image_finish(struct image *image, FILE *source)
{
	struct outfile file;
	int err;

	if (fclose(source))
		out_of_memory();
	err = outfile_open(&file, image->path)	  ?:
		      convert(image, file.stream) ?:
						    outfile_commit(&file);
	outfile_abort(&file);
	free(image->source);
	return err;
}
