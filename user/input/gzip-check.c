// SPDX-License-Identifier: GPL-2.0-only
/*
 * libarchive does not say where a member ends. So the bytes before each gzip magic in the file are
 * a candidate trailer, and a member ends where the output matches one. A damaged member matches
 * none, and then the file's last trailer cannot match either.
 */
#include <endian.h>
#include <zlib.h>

#include "input/gzip-check.h"

/* From RFC 1952. */
#define GZIP_MAGIC "\x1f\x8b\x08"
#define MAGIC_LEN 3
#define TRAILER_LEN 8

/* The bytes kept of the input: a trailer, and after it a part of a header or some stray bytes. */
#define TAIL_LEN 64

/* Limits the work on a damaged file, whose candidates pile up. A block holds fewer members. */
#define MAX_CANDIDATES 8192

struct gzip_trailer {
	u32 crc, length;
};

struct gzip_check {
	VEC(struct gzip_trailer) candidates;
	struct gzip_trailer actual; /* of the current member's output so far */
	u8 tail[TAIL_LEN];
};

struct gzip_check *gzip_check_new(void)
{
	return xcalloc(1, sizeof(struct gzip_check));
}

void gzip_check_free(struct gzip_check *check)
{
	if (check)
		vec_free(&check->candidates);
	free(check);
}

static struct gzip_trailer trailer_before(const u8 *end)
{
	u32 words[2];

	memcpy(words, end - TRAILER_LEN, TRAILER_LEN);
	return (struct gzip_trailer){ le32toh(words[0]), le32toh(words[1]) };
}

static bool is_actual(const struct gzip_check *check, struct gzip_trailer trailer)
{
	return trailer.crc == check->actual.crc && trailer.length == check->actual.length;
}

void gzip_check_input(struct gzip_check *check, const u8 *bytes, size_t size)
{
	__autofree u8 *joined = xrealloc(NULL, TAIL_LEN + size, 1);
	const u8 *at = joined + TAIL_LEN - (MAGIC_LEN - 1), *end = joined + TAIL_LEN + size;

	memcpy(mempcpy(joined, check->tail, TAIL_LEN), bytes, size);
	for (; (at = memmem(at, end - at, GZIP_MAGIC, MAGIC_LEN)); at++) {
		struct gzip_trailer trailer = trailer_before(at);

		/* An empty member's trailer would match at the start of any member. */
		if ((trailer.crc || trailer.length) && check->candidates.nr < MAX_CANDIDATES)
			vec_push(&check->candidates, trailer);
	}
	memcpy(check->tail, joined + size, TAIL_LEN);
}

/* Starts a new member if a candidate matches, and returns 0. Else returns the bytes to the next. */
static u32 match_candidates(struct gzip_check *check)
{
	u32 nearest = UINT32_MAX;

	for (u32 i = 0; i < check->candidates.nr; i++) {
		struct gzip_trailer *candidate = &check->candidates.at[i];

		if (is_actual(check, *candidate)) {
			check->candidates.nr -= i + 1;
			memmove(check->candidates.at, candidate + 1,
				check->candidates.nr * sizeof(*candidate));
			check->actual = (struct gzip_trailer){};
			return 0;
		}
		/* Lengths are modulo 2^32. */
		nearest = MIN(nearest, candidate->length - check->actual.length ?: UINT32_MAX);
	}
	return nearest;
}

void gzip_check_output(struct gzip_check *check, const u8 *bytes, size_t size)
{
	while (size) {
		u32 part = match_candidates(check);

		part = MIN(part, size);
		check->actual.crc = crc32(check->actual.crc, bytes, part);
		check->actual.length += part;
		bytes += part;
		size -= part;
	}
}

bool gzip_check_end(struct gzip_check *check, u64 nr_unused)
{
	if (nr_unused > TAIL_LEN - TRAILER_LEN)
		return false;
	/* The last members may be empty. */
	while (!is_actual(check, trailer_before(check->tail + TAIL_LEN - nr_unused)))
		if (match_candidates(check))
			return false;
	return true;
}
