/* SPDX-License-Identifier: GPL-2.0-only */
/* Guards recordings against being overwritten by an output. */
#ifndef KMAG_RENDER_OUTPUT_PATH_H
#define KMAG_RENDER_OUTPUT_PATH_H

int check_output_path(const char *path);
int check_export_path(const char *path, const char *format, const char *source);

#endif
