/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A cursor for reading little-endian DWARF. Reads past the end give 0, so loops over damaged data
 * end.
 */
#ifndef KMAG_DEBUGINFO_BYTES_H
#define KMAG_DEBUGINFO_BYTES_H

#include "util/base.h"

struct bytes {
	const u8 *at, *end;
};

static inline u64 bytes_left(const struct bytes *bytes)
{
	return bytes->end - bytes->at;
}

/* Splits off the next @size bytes, or as many as are left. */
static inline struct bytes take_bytes(struct bytes *bytes, u64 size)
{
	struct bytes taken = *bytes;

	if (size < bytes_left(bytes))
		taken.end = taken.at + size;
	bytes->at = taken.end;
	return taken;
}

static inline struct bytes bytes_from(struct bytes bytes, u64 offset)
{
	take_bytes(&bytes, offset);
	return bytes;
}

static inline u8 take_u8(struct bytes *bytes)
{
	return bytes->at < bytes->end ? *bytes->at++ : 0;
}

static inline u64 take_uint(struct bytes *bytes, u64 size)
{
	u64 value = 0;

	for (u64 i = 0; i < size && i < sizeof(value); i++)
		value |= (u64)take_u8(bytes) << 8 * i;
	return value;
}

/* Reads a LEB128 number. */
static inline u64 take_leb(struct bytes *bytes, bool is_signed)
{
	u64 value = 0, byte;
	u32 shift = 0;

	do {
		byte = take_u8(bytes);
		value |= shift < 64 ? (byte & 0x7f) << shift : 0;
		shift += shift < 64 ? 7 : 0;
	} while (byte & 0x80);
	return is_signed && shift < 64 && byte & 0x40 ? value | ~0ULL << shift : value;
}

static inline const char *take_string(struct bytes *bytes)
{
	const u8 *start = bytes->at,
		 *zero = bytes->at < bytes->end ? memchr(start, 0, bytes_left(bytes)) : NULL;

	bytes->at = zero ? zero + 1 : bytes->end;
	return zero ? (const char *)start : "";
}

/*
 * Splits off a DWARF unit, which starts with its length. @offset_size gets 4 for 32-bit DWARF, and
 * 8 for 64-bit DWARF.
 */
static inline struct bytes take_unit(struct bytes *bytes, u32 *offset_size)
{
	u64 size = take_uint(bytes, 4);

	*offset_size = size == UINT32_MAX ? 8 : 4;
	return take_bytes(bytes, size == UINT32_MAX ? take_uint(bytes, 8) : size);
}

#endif
