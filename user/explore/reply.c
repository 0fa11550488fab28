// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <unistd.h>

#include "explore/reply.h"
#include "render/html/assets.h"

#ifdef HAVE_LIBMICROHTTPD

static const char *const headers[][2] = {
	{ "Content-Security-Policy",
	  "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'" },
	/* The URL holds the token, and the page links to another site. */
	{ "Referrer-Policy", "no-referrer" },
	{ "X-Content-Type-Options", "nosniff" },
	{ "Cache-Control", "no-store" },
};

static const char *type_of(const char *name)
{
	static const char *const types[][2] = {
		{ ".html", "text/html; charset=utf-8" },
		{ ".css", "text/css; charset=utf-8" },
		{ ".js", "text/javascript; charset=utf-8" },
		{ ".json", "application/json" },
		{ ".svg", "image/svg+xml" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (has_suffix(name, types[i][0]))
			return types[i][1];
	return "text/plain; charset=utf-8";
}

static enum MHD_Result reply(struct MHD_Connection *connection, unsigned int status,
			     const char *name, struct MHD_Response *response)
{
	enum MHD_Result result;

	if (!response)
		return MHD_NO;
	MHD_add_response_header(response, "Content-Type", type_of(name));
	for (size_t i = 0; i < ARRAY_SIZE(headers); i++)
		MHD_add_response_header(response, headers[i][0], headers[i][1]);
	result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

static struct MHD_Response *response_of(const char *text)
{
	return MHD_create_response_from_buffer(strlen(text), (char *)text, MHD_RESPMEM_MUST_COPY);
}

enum MHD_Result reply_text(struct MHD_Connection *connection, unsigned int status, const char *text)
{
	return reply(connection, status, "", response_of(text));
}

enum MHD_Result reply_asset(struct MHD_Connection *connection, const char *name)
{
	const char *text = asset_find(name);

	if (!text)
		return reply_text(connection, MHD_HTTP_NOT_FOUND, "there is no such page\n");
	return reply(connection, MHD_HTTP_OK, name, response_of(text));
}

/* The suffix of @name gives the content type. The caller still owns @fd. */
enum MHD_Result reply_file(struct MHD_Connection *connection, unsigned int status, const char *name,
			   int fd)
{
	int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);

	if (copy < 0)
		return MHD_NO;
	return reply(connection, status, name,
		     MHD_create_response_from_fd(lseek(copy, 0, SEEK_END), copy));
}

#endif
