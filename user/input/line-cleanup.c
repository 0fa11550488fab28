// SPDX-License-Identifier: GPL-2.0-only
#include "input/line-cleanup.h"
#include "input/scan.h"

#define BOM "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

typedef signed char block __attribute__((vector_size(16)));

/*
 * Does @data hold anything but printable ASCII, tabs and newlines? Most input does not, and so
 * needs no strip_odd_bytes().
 */
bool has_odd_bytes(const char *data, size_t size)
{
	block bytes, odd = {};
	size_t at = 0;
	u64 halves[2];

	for (; at + sizeof(bytes) <= size; at += sizeof(bytes)) {
		memcpy(&bytes, data + at, sizeof(bytes));
		odd |= (bytes < ' ') & (bytes != '\n') & (bytes != '\t');
	}
	for (; at < size; at++)
		if ((signed char)data[at] < ' ' && data[at] != '\n' && data[at] != '\t')
			return true;
	memcpy(halves, &odd, sizeof(halves));
	return halves[0] | halves[1];
}

/* Returns the length of the escape sequence (colour, mode or window title) at @text, or 0. */
static size_t escape_len(const char *text)
{
	size_t len = 2;

	if (text[1] == ']') {
		len += strcspn(text + len, "\a");
		return text[len] ? len + 1 : 0;
	}
	if (text[1] != '[')
		return 0;
	len += strspn(text + len, "0123456789;?");
	return text[len] >= '@' && text[len] <= '~' ? len + 1 : 0;
}

/*
 * Removes escape sequences, byte order marks, carriage returns and zero bytes, and turns no-break
 * spaces into spaces. @line[@len] must be zero, and the result is terminated too. Returns the new
 * length.
 */
size_t strip_odd_bytes(char *line, size_t len)
{
	char *out = line;

	for (const char *in = line; in < line + len;) {
		if (*in == '\033' && escape_len(in)) {
			in += escape_len(in);
		} else if (*in == *BOM && skip_prefix(in, BOM)) {
			in += strlen(BOM);
		} else if (*in == *NO_BREAK_SPACE && skip_prefix(in, NO_BREAK_SPACE)) {
			in += strlen(NO_BREAK_SPACE);
			*out++ = ' ';
		} else if (!*in || *in == '\r') {
			in++;
		} else {
			*out++ = *in++;
		}
	}
	*out = '\0';
	return out - line;
}

static const char *scan_prefix(const char *text)
{
	static const char *const prefixes[] = {
		">", /* mail quoting */
		"<%d>", /* printk's level */
		"[ %d.%d]", /* printk's time */
		"[ T%d]", /* printk's caller: a task or a CPU */
		"[ C%d]",
		"[%a~%a~%d~%d:%d:%f~%d]", /* dmesg -T, PuTTY */
		"[%d-%d-%d~%d:%d:%f]", /* minicom, Tera Term */
		"[%d:%d:%f]",
		"[%d:%d:%d:%d]",
		"[%d.%d~%d.%d]", /* grabserial */
		"%a~%d~%d:%d:%f~%w~kernel:", /* syslog */
		"%a~%d~%d:%d:%f", /* ts of moreutils */
		"%d-%d-%dT%d:%w~%w~kernel:",
		"%d-%d-%dT%d:%w",
		"%d-%d-%d~%d:%d:%f",
		"%d:%d:%f",
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		const char *end = scan(text, prefixes[i], NULL);

		if (end && (!*end || is_blank(*end) || *text == '>' || *end == '['))
			return end + (*end == ' ');
	}
	return NULL;
}

/* Returns the length of the mail quoting and log timestamps at the start of @line. */
size_t margin_len(const char *line)
{
	const char *at = line, *next;

	while (!is_blank(*at) && (next = scan_prefix(at)))
		at = next;
	return at - line;
}
