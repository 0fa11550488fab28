/* SPDX-License-Identifier: GPL-2.0-only */
/* HTTP responses, each with the headers that keep the page to itself. */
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
