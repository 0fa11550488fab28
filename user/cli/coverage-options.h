/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of the selection that has a meaning for functions that did not run. */
#ifndef KMAG_CLI_COVERAGE_OPTIONS_H
#define KMAG_CLI_COVERAGE_OPTIONS_H

#include "cli/options.h"

int refuse_call_selection(const struct arguments *arguments);

#endif
