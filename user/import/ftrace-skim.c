// SPDX-License-Identifier: GPL-2.0-only
/*
 * Without this fast path, tests/bench/read.sh takes 17 times as long and misses its target.
 *
 * Millions of lines are made of a few thousand distinct parts. A line is a prefix (the columns,
 * with any digits for the time) and a body (the call). The parser adds both to a cache, and gets
 * every line that does not match the cache byte for byte.
 *
 * The kernel mostly repeats sequences of calls, so each cached body remembers the one that came
 * next. A right prediction needs no search for the line's end, no hash, and no branch that the CPU
 * could mispredict.
 */
#include <endian.h>

#include "import/ftrace-skim.h"
#include "input/scan.h"

#define PREFIX_LEN 80
#define PREFIX_BITS 12
#define TIME_LEN 16
#define BODY_LEN 255
#define SHORT_BODY_LEN 64

/*
 * The size of the hash table of bodies, as a power of two. When it is full it is discarded for an
 * empty one, which is larger up to MOST_BITS.
 */
#define FIRST_BITS 5
#define MORE_BITS 5
#define MOST_BITS 20
#define ARENA_PER_SLOT 32

_Static_assert(PREFIX_LEN + BODY_LEN + 2 <= LINES_SLACK, "a match may read past the input's end");

typedef u8 block __attribute__((vector_size(16), aligned(1), may_alias));

struct line_prefix {
	u8 least[PREFIX_LEN], range[PREFIX_LEN]; /* the values allowed for each byte */
	u64 time_mask[2];
	u32 len, fixed_len; /* bytes before the body, and before the time */
	u32 time_at; /* offset of the TIME_LEN bytes that end with the time's last digit */
	u32 context, origin; /* in the skimmer's contexts and origins */
};

struct cached_call {
	u32 next;
	u32 edge, task_count; /* the latter may be NONE */
	u32 origin : 24, len : 8;
	char text[];
};

static u64 word_at(const void *bytes)
{
	u64 word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

static bool is_zero(block bytes)
{
	return !(word_at(&bytes) | word_at((u8 *)&bytes + sizeof(u64)));
}

static u32 hash_of(const char *text, u32 len, u32 seed, u32 bits)
{
	u64 hash = seed;

	for (u32 at = 0; len >= sizeof(u64) && at < len; at += sizeof(u64))
		hash = ((hash << 5 | hash >> 59) ^ word_at(text + MIN(at, len - sizeof(u64)))) *
		       0x9e3779b97f4a7c15ULL;
	for (u32 at = 0; len < sizeof(u64) && at < len; at++)
		hash = (hash ^ (u8)text[at]) * 0x9e3779b97f4a7c15ULL;
	return hash >> (64 - bits);
}

static inline bool prefix_fits(const struct line_prefix *prefix, const char *line)
{
	block wrong = {};

#pragma GCC unroll 8
	for (u32 at = 0; at < PREFIX_LEN; at += sizeof(block))
		wrong |=
			(block)(*(const block *)(line + at) - *(const block *)(prefix->least + at) >
				*(const block *)(prefix->range + at));
	return is_zero(wrong);
}

/* Returns the timestamp's digits as one big-endian number, which sorts as the times do. */
static unsigned __int128 time_of(const struct line_prefix *prefix, const char *line)
{
	u64 high = word_at(line + prefix->time_at) & prefix->time_mask[0];
	u64 low = word_at(line + prefix->time_at + sizeof(u64)) & prefix->time_mask[1];

	return (unsigned __int128)be64toh(high) << 64 | be64toh(low);
}

static inline bool body_fits(const struct cached_call *cached, const char *body, u32 origin)
{
	block wrong = {}, places = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
	u8 len = cached->len;

#pragma GCC unroll 8
	for (u32 at = 0; at < SHORT_BODY_LEN; at += sizeof(block))
		wrong |= (*(const block *)(body + at) ^ *(const block *)(cached->text + at)) &
			 (block)(places + (u8)at < len);
	return is_zero(wrong) && len && cached->origin == origin &&
	       (body[len] == '\n' || (body[len] == '\r' && body[len + 1] == '\n')) &&
	       (len <= SHORT_BODY_LEN || memcmp(cached->text, body, len) == 0);
}

static struct cached_call *cached_at(const struct skimmer *skimmer, u32 offset)
{
	return (struct cached_call *)(skimmer->arena + offset);
}

/* Returns the hash slot of @body, or the free slot where it belongs. */
static u32 *slot_of(const struct skimmer *skimmer, struct span body, u32 origin)
{
	for (u32 i = hash_of(body.at, body.len, origin, skimmer->bits);; i++) {
		u32 *slot = &skimmer->slots[i & (BIT(skimmer->bits) - 1)];
		const struct cached_call *cached = cached_at(skimmer, *slot);

		if (!*slot || (cached->len == body.len && cached->origin == origin &&
			       memcmp(cached->text, body.at, body.len) == 0))
			return slot;
	}
}

static u32 find_cached(const struct skimmer *skimmer, const char *body, u32 origin)
{
	const char *end = memchr(body, '\n', BODY_LEN + 2);

	if (!end || end == body)
		return 0;
	return *slot_of(skimmer, span_of(body, end - (end[-1] == '\r')), origin);
}

/* Counts @line if it is cached. Returns the next line, or NULL to leave this one to the parser. */
static inline const char *skim_line(struct skimmer *skimmer, const char *line, const char *end)
{
	struct line_prefix *prefix = skimmer->prefix;
	const char *body, *next;
	const struct cached_call *cached;
	struct cpu_context *context;
	u32 id;

	if (!prefix_fits(prefix, line)) {
		prefix = &skimmer->prefixes[hash_of(line, prefix->fixed_len, 0, PREFIX_BITS)];
		if (!prefix->len || !prefix_fits(prefix, line))
			return NULL;
	}
	body = line + prefix->len;
	context = &skimmer->contexts.at[prefix->context];
	id = cached_at(skimmer, context->cached)->next;
	if (!body_fits(cached_at(skimmer, id), body, prefix->origin)) {
		id = find_cached(skimmer, body, prefix->origin);
		cached_at(skimmer, context->cached)->next = id;
	}
	cached = cached_at(skimmer, id);
	next = body + cached->len + (body[cached->len] == '\r') + 1;
	/* As long as time does not go backwards, only the last line's time needs parsing. */
	if (!id || next > end || time_of(prefix, line) < skimmer->time)
		return NULL;

	skimmer->time = time_of(prefix, line);
	skimmer->prefix = prefix;
	skimmer->import->profile->edges.at[cached->edge].calls++;
	if (cached->task_count != NONE)
		skimmer->import->profile->task_counts.at[cached->task_count].calls++;
	context->is_call = true;
	context->edge = cached->edge;
	context->cached = id;
	return next;
}

/* Consumes and counts the cached lines that come next in the buffer. Returns their number. */
u32 skim(struct skimmer *skimmer)
{
	struct import *import = skimmer->import;
	struct lines *lines = import->lines;
	const char *line = lines->buffer + lines->start, *end = lines->buffer + lines->end;
	const char *last = NULL, *next;
	struct ftrace_columns columns;
	u32 nr = 0;

	if (!skimmer->prefix || import->profile->calls > MAX_CALLS - sizeof(lines->buffer))
		return 0;
	for (; (next = skim_line(skimmer, line, end)); line = next, nr++)
		last = line;
	if (!nr)
		return 0;
	import->profile->calls += nr;
	lines->number += nr;
	lines->start = line - lines->buffer;
	last = scan_blanks(last);
	if (scan_columns(last, line - last, &columns) && columns.has_time)
		import_time(import, columns.ns);
	return nr;
}

struct cpu_context *skim_cpu_context(struct skimmer *skimmer, const struct ftrace_columns *columns)
{
	u32 index = columns->cpu * KMAG_NR_CONTEXTS + columns->context;

	while (skimmer->contexts.nr <= index)
		vec_push(&skimmer->contexts, {});
	return &skimmer->contexts.at[index];
}

/*
 * Makes room for one more body. Offset 0 of the arena is an entry that matches nothing, and spare
 * bytes at the end let body_fits() read past the last entry.
 */
static void make_room(struct skimmer *skimmer)
{
	u32 size = ARENA_PER_SLOT << skimmer->bits;

	if (skimmer->arena && 2 * skimmer->nr_cached < BIT(skimmer->bits) &&
	    skimmer->used + 2 * (sizeof(struct cached_call) + BODY_LEN) < size)
		return;
	skimmer->bits = skimmer->arena ? MIN(skimmer->bits + MORE_BITS, MOST_BITS) : FIRST_BITS;
	free(skimmer->slots);
	free(skimmer->arena);
	skimmer->slots = xcalloc(BIT(skimmer->bits), sizeof(*skimmer->slots));
	skimmer->arena = xcalloc(BIT(skimmer->bits), ARENA_PER_SLOT);
	skimmer->used = sizeof(struct cached_call);
	skimmer->nr_cached = 0;
	vec_for_each(context, &skimmer->contexts)
		context->cached = 0;
}

static u32 learn_body(struct skimmer *skimmer, struct span body, u32 origin, u32 edge,
		      u32 task_count)
{
	struct cached_call *cached;
	u32 *slot;

	make_room(skimmer);
	slot = slot_of(skimmer, body, origin);
	if (*slot)
		return *slot;
	*slot = skimmer->used;
	cached = cached_at(skimmer, *slot);
	*cached = (struct cached_call){
		.edge = edge, .task_count = task_count, .origin = origin, .len = body.len
	};
	memcpy(cached->text, body.at, body.len);
	skimmer->used += sizeof(*cached) + (body.len + 3) / 4 * 4;
	skimmer->nr_cached++;
	return *slot;
}

/* Caches the prefix @text: a line's indent and columns. Its last number is the time. */
static void learn_prefix(struct skimmer *skimmer, const char *text, u32 len, u32 context,
			 u32 origin)
{
	struct line_prefix prefix = {
		.len = len, .fixed_len = len, .context = context, .origin = origin
	};
	u8 mask[PREFIX_LEN] = {};
	u32 end;

	memcpy(prefix.least, text, len);
	memset(prefix.range + len, UINT8_MAX, PREFIX_LEN - len);
	while (prefix.fixed_len && !is_digit(text[prefix.fixed_len - 1]))
		prefix.fixed_len--;
	for (end = prefix.fixed_len; prefix.fixed_len; prefix.fixed_len--) {
		u32 at = prefix.fixed_len - 1;

		if (text[at] == '.')
			continue;
		if (!is_digit(text[at]))
			break;
		prefix.least[at] = '0';
		prefix.range[at] = 9;
		mask[at] = UINT8_MAX;
	}
	prefix.time_at = end - MIN(end, TIME_LEN);
	memcpy(prefix.time_mask, mask + prefix.time_at, TIME_LEN);

	skimmer->prefixes = skimmer->prefixes ?: xcalloc(BIT(PREFIX_BITS), sizeof(prefix));
	skimmer->prefix = &skimmer->prefixes[hash_of(text, prefix.fixed_len, 0, PREFIX_BITS)];
	*skimmer->prefix = prefix;
	skimmer->time = time_of(&prefix, text);
}

/* Caches the current line, which ends in @body, as one call of @edge and of @task_count. */
void skim_learn(struct skimmer *skimmer, struct span body, const struct ftrace_columns *columns,
		u32 edge, u32 task_count)
{
	const struct lines *lines = skimmer->import->lines;
	const char *task = task_count == NONE ? NULL : task_name(columns->task);
	struct cpu_context *context = skim_cpu_context(skimmer, columns);
	u32 own = lines->len - body.len, index = context - skimmer->contexts.at;
	u32 origin = keymap_add(&skimmer->origins, KEY(index, KEY_PTR(task)));
	char prefix[PREFIX_LEN] = {};

	/*
	 * Skip the verbose layout: its columns end in "):", and their last number is not the time.
	 */
	if (lines->indent + own > PREFIX_LEN || body.len > BODY_LEN ||
	    (own > 2 && memrchr(body.at - 3, ')', 3)))
		return;
	memset(prefix, ' ', lines->indent);
	memcpy(prefix + lines->indent, body.at - own, own);
	context->cached = learn_body(skimmer, body, origin, edge, task_count);
	learn_prefix(skimmer, prefix, lines->indent + own, index, origin);
}

void skim_free(struct skimmer *skimmer)
{
	vec_free(&skimmer->contexts);
	keymap_free(&skimmer->origins);
	free(skimmer->prefixes);
	free(skimmer->slots);
	free(skimmer->arena);
}
