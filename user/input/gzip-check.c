// SPDX-License-Identifier: GPL-2.0-only
/* libarchive does not say where a member ends: a trailer is what precedes a header or the end. */
#include <endian.h>

#include "input/gzip-check.h"

/* From RFC 1952. */
#define GZIP_MAGIC "\x1f\x8b\x08"
#define HEADER_LEN 10
#define TRAILER_LEN 8
#define CRC_POLYNOMIAL 0xedb88320

/* Bytes kept from the previous block, since a trailer and a header may span two blocks. */
#define OVERLAP (TRAILER_LEN + HEADER_LEN - 1)

struct gzip_trailer {
	u32 crc, length;
};

struct gzip_check {
	VEC(struct gzip_trailer) trailers; /* seen in the input */
	u32 nr_verified; /* of @trailers */
	struct gzip_trailer actual; /* of the current member's output so far */
	u8 tail[OVERLAP]; /* starts as zeros, which is the trailer of an empty member */
	u32 table[8][256]; /* for computing the CRC eight bytes at a time */
};

struct gzip_check *gzip_check_new(void)
{
	struct gzip_check *check = xcalloc(1, sizeof(*check));

	for (u32 byte = 0; byte < 256; byte++) {
		u32 crc = byte;

		for (int bit = 0; bit < 64; bit++) {
			crc = crc >> 1 ^ (crc & 1 ? CRC_POLYNOMIAL : 0);
			check->table[bit / 8][byte] = crc;
		}
	}
	return check;
}

void gzip_check_free(struct gzip_check *check)
{
	if (check)
		vec_free(&check->trailers);
	free(check);
}

static u64 le64_at(const u8 *bytes)
{
	u64 word;

	memcpy(&word, bytes, sizeof(word));
	return le64toh(word);
}

static void add_trailer(struct gzip_check *check, const u8 *bytes)
{
	vec_push(&check->trailers, { (u32)le64_at(bytes), le64_at(bytes) >> 32 });
}

/* With the flags, level and OS fields, random data passes for a header once in 140 GB. */
static bool is_header(const u8 *at)
{
	return !(at[3] & 0xe0) && (at[8] == 0 || at[8] == 2 || at[8] == 4) &&
	       (at[9] < 20 || at[9] == 255);
}

void gzip_check_input(struct gzip_check *check, const u8 *bytes, size_t size)
{
	__autofree u8 *joined = xrealloc(NULL, OVERLAP + size, 1);
	const u8 *at = joined + TRAILER_LEN, *end = at + size + strlen(GZIP_MAGIC) - 1;

	memcpy(mempcpy(joined, check->tail, OVERLAP), bytes, size);
	for (; (at = memmem(at, end - at, GZIP_MAGIC, strlen(GZIP_MAGIC))); at++)
		if (is_header(at))
			add_trailer(check, at - TRAILER_LEN);
	memcpy(check->tail, joined + size, OVERLAP);
}

static void add_output(struct gzip_check *check, const u8 *bytes, size_t size)
{
	u32 crc = ~check->actual.crc;

	check->actual.length += size;
	for (; size >= 8; size -= 8, bytes += 8) {
		u64 word = le64_at(bytes) ^ crc;

		crc = 0;
#pragma GCC unroll 8
		for (int i = 0; i < 8; i++)
			crc ^= check->table[7 - i][(u8)(word >> 8 * i)];
	}
	while (size--)
		crc = crc >> 8 ^ check->table[0][(u8)(crc ^ *bytes++)];
	check->actual.crc = ~crc;
}

bool gzip_check_output(struct gzip_check *check, const u8 *bytes, size_t size)
{
	for (; check->nr_verified < check->trailers.nr; check->nr_verified++) {
		struct gzip_trailer stated = check->trailers.at[check->nr_verified];
		u32 left = stated.length - check->actual.length; /* both are modulo 2^32 */

		if (left > size)
			break;
		add_output(check, bytes, left);
		if (check->actual.crc != stated.crc)
			return false;
		check->actual = (struct gzip_trailer){};
		bytes += left;
		size -= left;
	}
	add_output(check, bytes, size);
	return true;
}

bool gzip_check_end(struct gzip_check *check)
{
	add_trailer(check, check->tail + OVERLAP - TRAILER_LEN);
	return gzip_check_output(check, check->tail, 0) && check->nr_verified == check->trailers.nr;
}
