// SPDX-License-Identifier: GPL-2.0-only
#include "render/json.h"

static void begin_value(struct json_writer *e, const char *key)
{
	if (e->after_value)
		fputc(',', e->out);
	if (key) {
		json_string(e->out, key);
		fputc(':', e->out);
	}
	e->after_value = true;
}

void json_open(struct json_writer *e, const char *key, char bracket)
{
	begin_value(e, key);
	fputc(bracket, e->out);
	e->after_value = false;
}

void json_close(struct json_writer *e, char bracket)
{
	fputc(bracket, e->out);
	e->after_value = true;
}

static bool is_plain(unsigned char c)
{
	return c >= ' ' && c != '"' && c != '\\' && c != '<' && c != '>' && c != '&';
}

/* NULL gives null. */
void json_string(FILE *out, const char *text)
{
	if (!text) {
		fputs("null", out);
		return;
	}
	fputc('"', out);
	for (; *text; text++) {
		if (is_plain(*text))
			fputc_unlocked(*text, out);
		else if (*text == '"' || *text == '\\')
			fprintf(out, "\\%c", *text);
		else
			fprintf(out, "\\u%04x", *text);
	}
	fputc('"', out);
}

void json_text(struct json_writer *e, const char *key, const char *text)
{
	begin_value(e, key);
	json_string(e->out, text);
}

void json_texts(struct json_writer *e, const char *key, const string_list *texts)
{
	json_open(e, key, '[');
	vec_for_each(text, texts)
		json_text(e, NULL, *text);
	json_close(e, ']');
}

void json_number(struct json_writer *e, const char *key, s64 number)
{
	begin_value(e, key);
	fprintf(e->out, "%" PRId64, number);
}

void json_real(struct json_writer *e, const char *key, double number)
{
	begin_value(e, key);
	fprintf(e->out, "%.9g", number);
}

void json_flag(struct json_writer *e, const char *key, bool flag)
{
	begin_value(e, key);
	fputs(flag ? "true" : "false", e->out);
}
