// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <iconv.h>

#include "input/codec.h"

static inline void advance(struct window *window, size_t in_left, size_t out_left)
{
	window->in += window->in_left - in_left;
	window->out += window->out_left - out_left;
	window->in_left = in_left;
	window->out_left = out_left;
}

#ifdef HAVE_ZLIB
#include <zlib.h>

static void *gzip_start(const char *name)
{
	z_stream *z = xcalloc(1, sizeof(*z));

	if (inflateInit2(z, 16 + MAX_WBITS) != Z_OK)
		out_of_memory();
	return z;
}

static int gzip_step(void *state, struct window *window)
{
	z_stream *z = state;
	int status;

	z->next_in = window->in;
	z->avail_in = window->in_left;
	z->next_out = window->out;
	z->avail_out = window->out_left;
	status = inflate(z, Z_NO_FLUSH);
	advance(window, z->avail_in, z->avail_out);
	/* Another member may follow. */
	if (status == Z_STREAM_END)
		return inflateReset(z) == Z_OK;
	return status == Z_OK || status == Z_BUF_ERROR ? 0 : fail("%s", z->msg ?: zError(status));
}

static void gzip_end(void *state)
{
	inflateEnd(state);
	free(state);
}

#define GZIP gzip_start, gzip_step, gzip_end
#else
#define GZIP NULL
#endif

#ifdef HAVE_LIBLZMA
#include <lzma.h>

/* Twice what "xz -9" needs. */
#define XZ_MEMORY (130 << 20)

static int xz_reset(lzma_stream *xz)
{
	if (lzma_stream_decoder(xz, XZ_MEMORY, 0) != LZMA_OK)
		out_of_memory();
	return 1;
}

static void *xz_start(const char *name)
{
	lzma_stream *xz = xcalloc(1, sizeof(*xz));

	xz_reset(xz);
	return xz;
}

static int xz_step(void *state, struct window *window)
{
	lzma_stream *xz = state;
	lzma_ret status;

	xz->next_in = window->in;
	xz->avail_in = window->in_left;
	xz->next_out = window->out;
	xz->avail_out = window->out_left;
	status = lzma_code(xz, LZMA_RUN);
	advance(window, xz->avail_in, xz->avail_out);
	if (status == LZMA_STREAM_END)
		return xz_reset(xz);
	if (status == LZMA_OK || status == LZMA_BUF_ERROR)
		return 0;
	return fail(status == LZMA_MEMLIMIT_ERROR ? "its dictionary is too large" : "bad data");
}

static void xz_end(void *state)
{
	lzma_end(state);
	free(state);
}

#define XZ xz_start, xz_step, xz_end
#else
#define XZ NULL
#endif

#ifdef HAVE_LIBZSTD
#include <zstd.h>

static void *zstd_start(const char *name)
{
	ZSTD_DStream *zstd = ZSTD_createDStream();

	if (!zstd)
		out_of_memory();
	return zstd;
}

static int zstd_step(void *state, struct window *window)
{
	ZSTD_outBuffer out = { window->out, window->out_left };
	ZSTD_inBuffer in = { window->in, window->in_left };
	size_t pending = ZSTD_decompressStream(state, &out, &in);

	advance(window, in.size - in.pos, out.size - out.pos);
	return ZSTD_isError(pending) ? fail("%s", ZSTD_getErrorName(pending)) : !pending;
}

static void zstd_end(void *state)
{
	ZSTD_freeDStream(state);
}

#define ZSTD zstd_start, zstd_step, zstd_end
#else
#define ZSTD NULL
#endif

static void *utf16_start(const char *name)
{
	iconv_t converter = iconv_open("UTF-8", name);

	return (intptr_t)converter == -1 ? NULL : converter;
}

static int utf16_step(void *state, struct window *window)
{
	if (iconv(state, (char **)&window->in, &window->in_left, (char **)&window->out,
		  &window->out_left) != (size_t)-1)
		return 1;
	/* Half of a surrogate pair, as where a task's name was cut. */
	if (errno == EILSEQ)
		advance(window, window->in_left - 2, window->out_left);
	return 0;
}

static void utf16_end(void *state)
{
	iconv_close(state);
}

static const struct codec gzip = { "gzip", "zlib1g-dev", GZIP };
static const struct codec xz = { "xz", "liblzma-dev", XZ };
static const struct codec zstd = { "zstd", "libzstd-dev", ZSTD };
static const struct codec utf16le = { "UTF-16LE", NULL, utf16_start, utf16_step, utf16_end };
static const struct codec utf16be = { "UTF-16BE", NULL, utf16_start, utf16_step, utf16_end };

/* In a magic, '?' is any ASCII character: that is UTF-16 without its byte order mark. */
static const struct {
	u8 magic[CODEC_MAGIC_MAX];
	size_t len;
	const struct codec *codec;
} signs[] = {
	{ { 0x1f, 0x8b }, 2, &gzip },
	{ { 0xfd, '7', 'z', 'X', 'Z', 0 }, 6, &xz },
	{ { 0x28, 0xb5, 0x2f, 0xfd }, 4, &zstd },
	{ { 0x50, 0x2a, 0x4d, 0x18 }, 4, &zstd }, /* pzstd starts with a frame to skip */
	{ { 0xff, 0xfe }, 2, &utf16le },
	{ { 0xfe, 0xff }, 2, &utf16be },
	{ { '?', 0, '?', 0, '?', 0 }, 6, &utf16le },
	{ { 0, '?', 0, '?', 0, '?' }, 6, &utf16be },
};

static bool fits(u8 byte, u8 magic)
{
	return magic == '?' ? byte >= '\t' && byte < 0x7f : byte == magic;
}

const struct codec *codec_of(const u8 *data, size_t size)
{
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		size_t len = 0;

		while (len < MIN(size, signs[i].len) && fits(data[len], signs[i].magic[len]))
			len++;
		if (len == signs[i].len)
			return signs[i].codec;
	}
	return NULL;
}
