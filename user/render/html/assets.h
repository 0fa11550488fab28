/* SPDX-License-Identifier: GPL-2.0-only */
/* The files of user/web, which are built into the program. */
#ifndef KMAG_RENDER_HTML_ASSETS_H
#define KMAG_RENDER_HTML_ASSETS_H

#include <stdio.h>

#include "util/base.h"

const char *asset_find(const char *name);
void asset_put_script(FILE *out, const char *name);

#endif
