// SPDX-License-Identifier: GPL-2.0-only
#include "render/json.h"

static bool is_plain(unsigned char c)
{
	return c >= ' ' && c != '"' && c != '\\' && c != '<' && c != '>' && c != '&';
}

static void put_escaped(FILE *out, unsigned char c)
{
	static const char digits[] = "0123456789abcdef";
	const char quoted[] = { '\\', c, '\0' };
	const char coded[] = { '\\', 'u', '0', '0', digits[c >> 4], digits[c & 15], '\0' };

	/* An SVG has thousands of these, for which fprintf() is slow. */
	fputs_unlocked(c == '"' || c == '\\' ? quoted : coded, out);
}

/* NULL gives null. */
static void put_string(FILE *out, const char *text)
{
	if (!text) {
		fputs("null", out);
		return;
	}
	fputc('"', out);
	for (; *text; text++) {
		if (is_plain(*text))
			fputc_unlocked(*text, out);
		else
			put_escaped(out, *text);
	}
	fputc('"', out);
}

static void new_line(struct json_writer *json, u32 depth)
{
	fprintf(json->out, "\n%*s", 2 * depth, "");
}

static void begin_value(struct json_writer *json, const char *key)
{
	if (json->after_value)
		fputc(',', json->out);
	if (json->depth && json->depth == json->multiline_depth)
		new_line(json, json->depth);
	else if (json->after_value && json->spaced)
		fputc(' ', json->out);
	if (key) {
		put_string(json->out, key);
		fputs(json->spaced ? ": " : ":", json->out);
	}
	json->after_value = true;
}

void json_open(struct json_writer *json, const char *key, char bracket)
{
	begin_value(json, key);
	fputc(bracket, json->out);
	json->after_value = false;
	json->depth++;
}

/* Each item will start a line. The enclosing objects and arrays must be multiline too. */
void json_open_multiline(struct json_writer *json, const char *key, char bracket)
{
	json_open(json, key, bracket);
	json->multiline_depth = json->depth;
}

void json_close(struct json_writer *json, char bracket)
{
	if (json->depth-- == json->multiline_depth)
		new_line(json, --json->multiline_depth);
	fputc(bracket, json->out);
	json->after_value = true;
}

void json_text(struct json_writer *json, const char *key, const char *text)
{
	begin_value(json, key);
	put_string(json->out, text);
}

void json_texts(struct json_writer *json, const char *key, const string_list *texts)
{
	json_open(json, key, '[');
	vec_for_each(text, texts)
		json_text(json, NULL, *text);
	json_close(json, ']');
}

void json_number(struct json_writer *json, const char *key, s64 number)
{
	begin_value(json, key);
	fprintf(json->out, "%" PRId64, number);
}

/* Write @number / 10^@decimals exactly, which a double could not. */
void json_fixed(struct json_writer *json, const char *key, u64 number, int decimals)
{
	u64 scale = 1;

	for (int i = 0; i < decimals; i++)
		scale *= 10;
	begin_value(json, key);
	fprintf(json->out, "%" PRIu64 ".%0*" PRIu64, number / scale, decimals, number % scale);
}

void json_real(struct json_writer *json, const char *key, double number)
{
	begin_value(json, key);
	fprintf(json->out, "%.9g", number);
}

void json_flag(struct json_writer *json, const char *key, bool flag)
{
	begin_value(json, key);
	fputs(flag ? "true" : "false", json->out);
}
