// SPDX-License-Identifier: GPL-2.0-only
/*
 * Millions of lines are made of a few thousand parts. A line is a head, which is its
 * columns with any digits for the time, and a body, which is the call. The parser
 * teaches both; whatever does not match them byte for byte is left to it.
 *
 * The kernel mostly repeats itself, so each body remembers the one that came next.
 * A right guess needs no search for the line's end, no hash, and no branch that the
 * CPU could mispredict.
 */
#include <endian.h>

#include "import/ftrace-skim.h"
#include "input/scan.h"

#define HEAD_LEN 80
#define HEAD_BITS 12
#define TIME_LEN 16
#define BODY_LEN 255
#define SHORT_BODY_LEN 64

/* Of the table of memos. It grows by forgetting, and at the largest starts again. */
#define FIRST_BITS 5
#define MORE_BITS 5
#define MOST_BITS 20
#define ARENA_PER_SLOT 32

_Static_assert(HEAD_LEN + BODY_LEN + 2 <= LINES_SLACK, "a match may read past the input's end");

typedef u8 block __attribute__((vector_size(16), aligned(1), may_alias));

struct head {
	u8 least[HEAD_LEN], range[HEAD_LEN]; /* of each byte */
	u64 time_mask[2];
	u32 len, fixed_len; /* up to the body, and up to the time */
	u32 time_at; /* of the TIME_LEN bytes that end with its last digit */
	u32 lane;
};

struct memo {
	u32 next;
	u32 edge;
	u32 lane : 24, len : 8;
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

static inline bool head_fits(const struct head *head, const char *line)
{
	block wrong = {};

#pragma GCC unroll 8
	for (u32 at = 0; at < HEAD_LEN; at += sizeof(block))
		wrong |= (block)(*(const block *)(line + at) - *(const block *)(head->least + at) >
				 *(const block *)(head->range + at));
	return is_zero(wrong);
}

/* Numbers that are in the order of the times. */
static unsigned __int128 time_of(const struct head *head, const char *line)
{
	u64 high = word_at(line + head->time_at) & head->time_mask[0];
	u64 low = word_at(line + head->time_at + sizeof(u64)) & head->time_mask[1];

	return (unsigned __int128)be64toh(high) << 64 | be64toh(low);
}

static inline bool body_fits(const struct memo *memo, const char *body, u32 lane)
{
	block wrong = {}, places = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
	u8 len = memo->len;

#pragma GCC unroll 8
	for (u32 at = 0; at < SHORT_BODY_LEN; at += sizeof(block))
		wrong |= (*(const block *)(body + at) ^ *(const block *)(memo->text + at)) &
			 (block)(places + (u8)at < len);
	return is_zero(wrong) && len && memo->lane == lane &&
	       (body[len] == '\n' || (body[len] == '\r' && body[len + 1] == '\n')) &&
	       (len <= SHORT_BODY_LEN || memcmp(memo->text, body, len) == 0);
}

static struct memo *memo_at(const struct skimmer *skimmer, u32 offset)
{
	return (struct memo *)(skimmer->arena + offset);
}

/* The slot of this body, or the free one where it belongs. */
static u32 *slot_of(const struct skimmer *skimmer, struct span body, u32 lane)
{
	for (u32 i = hash_of(body.at, body.len, lane, skimmer->bits);; i++) {
		u32 *slot = &skimmer->slots[i & (BIT(skimmer->bits) - 1)];
		const struct memo *memo = memo_at(skimmer, *slot);

		if (!*slot || (memo->len == body.len && memo->lane == lane &&
			       memcmp(memo->text, body.at, body.len) == 0))
			return slot;
	}
}

static u32 find_memo(const struct skimmer *skimmer, const char *body, u32 lane)
{
	const char *end = memchr(body, '\n', BODY_LEN + 2);

	if (!end || end == body)
		return 0;
	return *slot_of(skimmer, span_of(body, end - (end[-1] == '\r')), lane);
}

/* Returns the start of the next line, or NULL if this one is for the parser. */
static inline const char *skim_line(struct skimmer *skimmer, const char *line, const char *end)
{
	struct head *head = skimmer->head;
	const char *body, *next;
	const struct memo *memo;
	struct lane *lane;
	u32 id;

	if (!head_fits(head, line)) {
		head = &skimmer->heads[hash_of(line, head->fixed_len, 0, HEAD_BITS)];
		if (!head->len || !head_fits(head, line))
			return NULL;
	}
	body = line + head->len;
	lane = &skimmer->lanes.at[head->lane];
	id = memo_at(skimmer, lane->memo)->next;
	if (!body_fits(memo_at(skimmer, id), body, head->lane)) {
		id = find_memo(skimmer, body, head->lane);
		memo_at(skimmer, lane->memo)->next = id;
	}
	memo = memo_at(skimmer, id);
	next = body + memo->len + (body[memo->len] == '\r') + 1;
	/* While time goes forward, only the last line's has to be read. */
	if (!id || next > end || time_of(head, line) < skimmer->time)
		return NULL;

	skimmer->time = time_of(head, line);
	skimmer->head = head;
	skimmer->import->profile->edges.at[memo->edge].calls++;
	lane->is_call = true;
	lane->edge = memo->edge;
	lane->memo = id;
	return next;
}

/* Counts the known lines that come next in the input's buffer, and returns their number. */
u32 skim(struct skimmer *skimmer)
{
	struct import *import = skimmer->import;
	struct lines *lines = import->lines;
	const char *line = lines->buffer + lines->start, *end = lines->buffer + lines->end;
	const char *last = NULL, *next;
	struct columns columns;
	u32 nr = 0;

	if (!skimmer->head || import->profile->calls > MAX_CALLS - sizeof(lines->buffer))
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

struct lane *skim_lane(struct skimmer *skimmer, const struct columns *columns)
{
	u32 index = columns->cpu * KMAG_NR_CONTEXTS + columns->context;

	while (skimmer->lanes.nr <= index)
		vec_push(&skimmer->lanes, {});
	return &skimmer->lanes.at[index];
}

/* Memo 0 matches nothing, and what follows the last may be read. */
static void make_room(struct skimmer *skimmer)
{
	u32 size = ARENA_PER_SLOT << skimmer->bits;

	if (skimmer->arena && 2 * skimmer->nr_memos < BIT(skimmer->bits) &&
	    skimmer->used + 2 * (sizeof(struct memo) + BODY_LEN) < size)
		return;
	skimmer->bits = skimmer->arena ? MIN(skimmer->bits + MORE_BITS, MOST_BITS) : FIRST_BITS;
	free(skimmer->slots);
	free(skimmer->arena);
	skimmer->slots = xcalloc(BIT(skimmer->bits), sizeof(*skimmer->slots));
	skimmer->arena = xcalloc(BIT(skimmer->bits), ARENA_PER_SLOT);
	skimmer->used = sizeof(struct memo);
	skimmer->nr_memos = 0;
	vec_for_each(lane, &skimmer->lanes)
		lane->memo = 0;
}

static u32 learn_body(struct skimmer *skimmer, struct span body, u32 lane, u32 edge)
{
	struct memo *memo;
	u32 *slot;

	make_room(skimmer);
	slot = slot_of(skimmer, body, lane);
	if (*slot)
		return *slot;
	*slot = skimmer->used;
	memo = memo_at(skimmer, *slot);
	*memo = (struct memo){ .edge = edge, .lane = lane, .len = body.len };
	memcpy(memo->text, body.at, body.len);
	skimmer->used += sizeof(*memo) + (body.len + 3) / 4 * 4;
	skimmer->nr_memos++;
	return *slot;
}

/* @text is the line up to its body, with its indent. The time is the last number in it. */
static void learn_head(struct skimmer *skimmer, const char *text, u32 len, u32 lane)
{
	struct head head = { .len = len, .fixed_len = len, .lane = lane };
	u8 mask[HEAD_LEN] = {};
	u32 end;

	memcpy(head.least, text, len);
	memset(head.range + len, UINT8_MAX, HEAD_LEN - len);
	while (head.fixed_len && !is_digit(text[head.fixed_len - 1]))
		head.fixed_len--;
	for (end = head.fixed_len; head.fixed_len; head.fixed_len--) {
		u32 at = head.fixed_len - 1;

		if (text[at] == '.')
			continue;
		if (!is_digit(text[at]))
			break;
		head.least[at] = '0';
		head.range[at] = 9;
		mask[at] = UINT8_MAX;
	}
	head.time_at = end - MIN(end, TIME_LEN);
	memcpy(head.time_mask, mask + head.time_at, TIME_LEN);

	skimmer->heads = skimmer->heads ?: xcalloc(BIT(HEAD_BITS), sizeof(head));
	skimmer->head = &skimmer->heads[hash_of(text, head.fixed_len, 0, HEAD_BITS)];
	*skimmer->head = head;
	skimmer->time = time_of(&head, text);
}

/* The current line, which ends in @body, is one call of @edge. */
void skim_learn(struct skimmer *skimmer, struct span body, const struct columns *columns, u32 edge)
{
	const struct lines *lines = skimmer->import->lines;
	struct lane *lane = skim_lane(skimmer, columns);
	u32 own = lines->len - body.len, index = lane - skimmer->lanes.at;
	char head[HEAD_LEN] = {};

	/* In the verbose layout, which ends in a bracket, the last number is not the time. */
	if (lines->indent + own > HEAD_LEN || body.len > BODY_LEN ||
	    (own > 2 && memrchr(body.at - 3, ')', 3)))
		return;
	memset(head, ' ', lines->indent);
	memcpy(head + lines->indent, body.at - own, own);
	lane->memo = learn_body(skimmer, body, index, edge);
	learn_head(skimmer, head, lines->indent + own, index);
}

void skim_free(struct skimmer *skimmer)
{
	vec_free(&skimmer->lanes);
	free(skimmer->heads);
	free(skimmer->slots);
	free(skimmer->arena);
}
