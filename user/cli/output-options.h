/* SPDX-License-Identifier: GPL-2.0-only */
/* The option tables of the verbs that print tables or draw pictures. */
#ifndef KMAG_CLI_OUTPUT_OPTIONS_H
#define KMAG_CLI_OUTPUT_OPTIONS_H

#include "cli/options.h"

/* Beside each table is the type that it fills. */
extern const struct option output_options[]; /* const char *, the path */
extern const struct option table_options[]; /* struct table_options */
extern const struct option row_options[]; /* struct row_choice */
extern const struct option trace_report_options[]; /* struct trace_report_options */
extern const struct option focus_options[]; /* struct focus */
extern const struct option graph_options[]; /* struct draw_options */
extern const struct option histogram_options[]; /* struct draw_options */
extern const struct option flame_options[]; /* struct flame_options */

#endif
