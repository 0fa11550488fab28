// SPDX-License-Identifier: GPL-2.0-only
#include "render/image.h"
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
	[TOOL_NONE] = { ".svg" },
};

/* The extension of @path says what to make. Standard output gets the source. */
int image_init(struct image *image, enum image_tool tool, const char *path)
{
	const char *extension = strrchr(path_base(path), '.') ?: "";
	const char *const *sources = source_extensions[tool];

	*image = (struct image){ .tool = tool, .format = IMAGE_SOURCE, .path = path };
	if (outfile_is_stdout(path))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(source_extensions[tool]) && sources[i]; i++)
		if (strcasecmp(extension, sources[i]) == 0)
			return 0;
	if (tool == TOOL_NONE)
		return fail("'%s' can only be SVG; end the name in .svg", path);
	image->is_page = tool == TOOL_DOT && strcasecmp(extension, ".html") == 0;
	for (image->format = 0; image->format < IMAGE_SOURCE; image->format++)
		if (strcasecmp(image->is_page ? ".svg" : extension, extensions[image->format]) == 0)
			return 0;
	return fail("cannot tell the format of '%s'; end the name in .svg, .pdf, .png%s or %s",
		    path, tool == TOOL_DOT ? ", .html" : "", sources[0]);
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
	if (image->is_page)
		return -1;
	return fail("%s, or write the source to a %s file", last_error(),
		    source_extensions[image->tool][0]);
}

/*
 * Lets the tool load while the source is being made. A failure is reported by image_finish(), or
 * else the caller ends the tool with child_cancel().
 */
void image_start_tool(struct image *image)
{
	struct child tool = tool_of(image);

	child_start(&image->process, &tool);
}

/* Returns the stream for the source, which image_finish() closes. */
FILE *image_begin(struct image *image)
{
	FILE *source = open_memstream(&image->source, &image->size);

	if (!source)
		out_of_memory();
	return source;
}

static int convert(struct image *image, FILE *source, FILE *out)
{
	struct child tool;
	int err = 0;

	if (fclose(source))
		out_of_memory();
	if (image->format == IMAGE_SOURCE) {
		fwrite(image->source, 1, image->size, out);
	} else {
		tool = tool_of(image);
		err = child_run(&image->process, &tool, image->source, image->size, out);
	}
	free(image->source);
	return err;
}

int image_finish(struct image *image, FILE *source)
{
	struct outfile file;
	int err;

	if (image->stream)
		return convert(image, source, image->stream);
	if (outfile_open(&file, image->path, image->file_flags)) {
		fclose(source);
		free(image->source);
		return -1;
	}
	err = convert(image, source, file.stream) ?: outfile_commit(&file);
	outfile_abort(&file);
	return err;
}
