/* SPDX-License-Identifier: GPL-2.0-only */
/* Sends HTTP responses, each with the security headers that isolate the page from other sites. */
#ifndef KMAG_EXPLORE_REPLY_H
#define KMAG_EXPLORE_REPLY_H

#ifdef HAVE_LIBMICROHTTPD
#include <microhttpd.h>

enum MHD_Result reply_text(struct MHD_Connection *connection, unsigned int status,
			   const char *text);
enum MHD_Result reply_asset(struct MHD_Connection *connection, const char *name);
enum MHD_Result reply_file(struct MHD_Connection *connection, unsigned int status, const char *name,
			   int fd);
#endif

#endif
