// SPDX-License-Identifier: GPL-2.0-only
/*
 * A frame is a name amid optional parts:
 *
 *   perf, simpleperf   ffffffff8120009d vfs_read+0x9d ([kernel.kallsyms])
 *   bpftrace           [inlined] fsnotify_file@include/linux/fsnotify.h:90
 *   bcc                0xffffffff8120009d vfs_read+0x9d [kernel]
 *   libbpf-tools       #7  0x00007f0000001012 read+0x12 (/usr/lib/libc.so.6+0x88bc6)
 *   hist triggers      ext4_readdir+0x54/0x1b0 [ext4]
 *   folded stacks      vfs_read_[k]
 *
 * A C++ name may hold blanks, brackets and parentheses, so the parts are taken off both ends.
 */
#include "import/frame-text.h"
#include "import/symbols.h"
#include "input/scan.h"

static const char *end_of(struct span text)
{
	return text.at + text.len;
}

/* Takes @pattern off the start of @text, if it matches and more text follows. */
static bool take_start(struct span *text, const char *pattern, u64 *number)
{
	u64 value = 0;
	const char *rest = scan(text->at, pattern, &value);

	if (!rest || rest >= end_of(*text))
		return false;
	*text = span_of(rest, end_of(*text));
	if (number)
		*number = value;
	return true;
}

static bool take_end(struct span *text, const char *suffix)
{
	size_t len = strlen(suffix);

	if (text->len <= len || memcmp(end_of(*text) - len, suffix, len) != 0)
		return false;
	text->len -= len;
	return true;
}

/* Takes off the end of @text from its last @sign, if @pattern matches all of that. */
static bool take_from_last(struct span *text, char sign, const char *pattern)
{
	const char *start = memrchr(text->at, sign, text->len);

	if (!start || scan(start, pattern, NULL) != end_of(*text))
		return false;
	text->len = start - text->at;
	return true;
}

/* Takes off a last word in @open and @close, which may nest: "(/tmp/a (deleted))". */
static struct span take_enclosed(struct span *text, char open, char close)
{
	const char *end = end_of(*text), *at = end;
	u32 depth = 0;

	if (!text->len || end[-1] != close)
		return (struct span){};
	do {
		at--;
		depth += (*at == close) - (*at == open);
	} while (depth && at > text->at);
	if (depth) {
		/* A path need not be balanced. */
		at = memmem(text->at, text->len, (char[]){ ' ', open, '/' }, 3);
		if (!at++)
			return (struct span){};
	}
	/* With nothing before them, brackets are the name: "[unknown]". */
	if (at == text->at ? open == '[' : !is_blank(at[-1]))
		return (struct span){};
	*text = span_trim(span_of(text->at, at));
	return span_of(at + 1, end - 1);
}

/* Takes off bpftrace's "@FILE:LINE". A versioned symbol has an @ too, but no line. */
static struct span take_position(struct span *text)
{
	const char *at = memchr(text->at, '@', text->len);
	struct span file;

	if (!at || at == text->at)
		return (struct span){};
	file = span_of(at + 1, end_of(*text));
	if (!take_from_last(&file, ':', ":%d"))
		return (struct span){};
	text->len = at - text->at;
	return file;
}

/* Is all of @text an address? A short word such as "add" is a name. */
static bool is_bare_address(struct span text, u64 *address)
{
	u64 value = 0;
	const char *end = scan(text.at, "0x%x", &value) ?: scan(text.at, "%x", &value);

	if (end != end_of(text) || (text.len < 8 && !is_digit(*text.at)))
		return false;
	*address = value;
	return true;
}

/* Is @name what a tool prints for want of a symbol, such as simpleperf's OBJECT[+ADDRESS]? */
static bool is_placeholder(struct span name)
{
	return span_is(name, KMAG_NAME_UNKNOWN) || span_is(name, "unknown") ||
	       span_is(name, "Unknown") || scan(name.at, "0x%x", NULL) == end_of(name) ||
	       take_from_last(&name, '[', "[+%x]") || take_from_last(&name, '[', "[0x%x]");
}

/* Some of bcc's tools print names as Python's bytes: b'vfs_read'. */
struct span strip_python_quotes(struct span text)
{
	struct span inner = text;

	return take_start(&inner, "b'", NULL) && take_end(&inner, "'") ? inner : text;
}

/* Any text is a frame: what is not another part is its name. */
void parse_frame(struct span text, struct frame_text *frame)
{
	*frame = (struct frame_text){};
	take_start(&text, "#%d~", NULL);
	frame->has_address = take_start(&text, "0x%x~", &frame->address) ||
			     take_start(&text, "%x~", &frame->address);
	frame->is_inlined = take_start(&text, "[inlined]~", NULL) || take_end(&text, " (inlined)");
	text = strip_python_quotes(text);
	frame->is_marked = take_end(&text, KERNEL_MARK);
	frame->file = take_position(&text);

	/* Only frames with an address have an object: in others, parentheses belong to the name. */
	if (frame->has_address)
		frame->object = take_enclosed(&text, '(', ')');
	if (frame->object.len)
		take_from_last(&frame->object, '+', "+0x%x");
	else
		frame->module = take_enclosed(&text, '[', ']');

	take_from_last(&text, '/', "/0x%x");
	frame->name = strip_offset(text, &frame->offset);
	if (!frame->has_address && is_bare_address(frame->name, &frame->address)) {
		frame->has_address = true;
		frame->name.len = 0;
	} else if (is_placeholder(frame->name)) {
		frame->name.len = 0;
	}
}
