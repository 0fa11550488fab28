/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes JSON. The text holds no '<', '>' or '&', so it can stand as it is within HTML or SVG.
 * A @key is NULL in an array, and for the outermost value.
 */
#ifndef KMAG_RENDER_JSON_H
#define KMAG_RENDER_JSON_H

#include <stdio.h>

#include "util/base.h"

struct json_writer {
	FILE *out;
	bool spaced; /* put a blank after each comma and colon */

	bool after_value;
	u32 depth; /* of open objects and arrays */
	u32 multiline_depth; /* down to this depth, each item starts a line */
};

void json_open(struct json_writer *json, const char *key, char bracket);
void json_open_multiline(struct json_writer *json, const char *key, char bracket);
void json_close(struct json_writer *json, char bracket);

void json_text(struct json_writer *json, const char *key, const char *text);
void json_texts(struct json_writer *json, const char *key, const string_list *texts);
void json_number(struct json_writer *json, const char *key, s64 number);
void json_fixed(struct json_writer *json, const char *key, u64 number, int decimals);
void json_real(struct json_writer *json, const char *key, double number);
void json_flag(struct json_writer *json, const char *key, bool flag);

#endif
