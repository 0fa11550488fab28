// SPDX-License-Identifier: GPL-2.0-only
#include "render/html/assets.h"
#include "util/intern.h"

#define STRINGIFY(...) #__VA_ARGS__
#define TEXT_OF(...) STRINGIFY(__VA_ARGS__)

/* A name and a text for each file, and then an empty name. WEB_FILES is from web.mk. */
/* clang-format off */
asm(".pushsection .rodata\n"
    "web_files:\n"
    ".irp name, " TEXT_OF(WEB_FILES) "\n"
    ".asciz \"\\name\"\n"
    ".incbin \"user/web/\\name\"\n"
    ".byte 0\n"
    ".endr\n"
    ".byte 0\n"
    ".popsection\n");
/* clang-format on */

extern const char web_files[] __attribute__((visibility("hidden")));

/* Return the text of the file, or NULL if there is none of that @name. */
const char *asset_find(const char *name)
{
	for (const char *at = web_files, *text; *at; at = text + strlen(text) + 1) {
		text = at + strlen(at) + 1;
		if (streq(at, name))
			return text;
	}
	return NULL;
}

static void put_module(FILE *out, const char *name, string_list *done)
{
	const char *line = asset_find(name), *end;

	vec_for_each(other, done)
		if (*other == name)
			return;
	vec_push(done, name);
	for (; line && (end = strchr(line, '\n')); line = end + 1) {
		if (skip_prefix(line, "import ")) {
			const char *path = strstr(line, "'./") + strlen("'./");

			put_module(out, intern_len(path, strcspn(path, "'")), done);
			end = strchr(path, '\n');
		} else {
			line = skip_prefix(line, "export ") ?: line;
			fwrite(line, 1, end + 1 - line, out);
		}
	}
}

/*
 * Write a module and all that it imports as one plain script, since a lone file cannot import.
 * The modules then share one scope, so no two of them may declare the same name.
 */
void asset_put_script(FILE *out, const char *name)
{
	string_list done = {};

	fputs("'use strict';\n{\n", out);
	put_module(out, intern(name), &done);
	fputs("}\n", out);
	vec_free(&done);
}
