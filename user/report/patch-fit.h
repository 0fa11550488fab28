/* SPDX-License-Identifier: GPL-2.0-only */
/* Lays a patched file over the debug files: finds its source file, and each line's function. */
#ifndef KMAG_REPORT_PATCH_FIT_H
#define KMAG_REPORT_PATCH_FIT_H

#include "input/patch.h"
#include "report/coverage.h"

/* The functions that start on one line. A macro such as SYSCALL_DEFINE1() makes several. */
struct definition {
	const struct covered_function *functions;
	u32 nr;
	u32 first_line;
	u32 last_line; /* that has code */
};

struct fitted_file {
	const char *path; /* as the debug files have it; NULL if they have no code of it */
	VEC(struct definition) definitions;
	const struct definition *
		*owners; /* for each line of the patched file; NULL outside functions */
};

/* The caller frees @fit, also after a failure. */
int fit_patched_file(struct fitted_file *fit, const struct patched_file *file,
		     const struct coverage *coverage);
void fitted_file_free(struct fitted_file *fit);

#endif
