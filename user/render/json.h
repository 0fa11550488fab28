/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * JSON for scripts to read. It holds no '<', '>' or '&', so it can stand as it is
 * within HTML or SVG. A @key is NULL in an array, and for the outermost value.
 */
#ifndef KMAG_RENDER_JSON_H
#define KMAG_RENDER_JSON_H

#include <stdio.h>

#include "util/base.h"

struct emitter {
	FILE *out;
	bool after_value;
};

void json_string(FILE *out, const char *text);

void emit_open(struct emitter *e, const char *key, char bracket);
void emit_close(struct emitter *e, char bracket);
void emit_text(struct emitter *e, const char *key, const char *text);
void emit_texts(struct emitter *e, const char *key, const string_list *texts);
void emit_number(struct emitter *e, const char *key, s64 number);
void emit_real(struct emitter *e, const char *key, double number);
void emit_flag(struct emitter *e, const char *key, bool flag);

#endif
