/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * JSON for scripts to read. It holds no '<', '>' or '&', so it can stand as it is
 * within HTML or SVG. A @key is NULL in an array, and for the outermost value.
 */
#ifndef KMAG_RENDER_JSON_H
#define KMAG_RENDER_JSON_H

#include <stdio.h>

#include "util/base.h"

struct json_writer {
	FILE *out;
	bool after_value;
};

void json_string(FILE *out, const char *text);

void json_open(struct json_writer *e, const char *key, char bracket);
void json_close(struct json_writer *e, char bracket);
void json_text(struct json_writer *e, const char *key, const char *text);
void json_texts(struct json_writer *e, const char *key, const string_list *texts);
void json_number(struct json_writer *e, const char *key, s64 number);
void json_real(struct json_writer *e, const char *key, double number);
void json_flag(struct json_writer *e, const char *key, bool flag);

#endif
