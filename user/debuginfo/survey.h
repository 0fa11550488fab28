/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds to a profile the functions that its debug files have, whether or not they ran. */
#ifndef KMAG_DEBUGINFO_SURVEY_H
#define KMAG_DEBUGINFO_SURVEY_H

#include "debuginfo/debuginfo.h"
#include "model/match.h"

struct survey_request {
	const struct debug_search *search;
	/* Only the modules that match, also if nothing of them ran. With none, the profile's. */
	const string_list *modules;
	const string_list *sources; /* also the modules that may be built from these files; or NULL */
	bool (*wants)(const void *context, struct function_id function);
	const void *context;
	bool with_lines;
};

/* The code of a wanted function: a symbol of its own, or a copy inlined into another's. */
struct code_copy {
	const char *name;
	struct position defined;
	u32 function; /* the symbol, among the profile's functions */
	bool is_inlined;
};

struct surveyed_object {
	bool lacks_file;
	bool has_code; /* without machine code, nothing says which functions ftrace can hook */
	bool is_absent; /* from the recording */
};

struct survey {
	VEC(struct surveyed_object) objects; /* for each of the profile's */
	VEC(struct code_copy) copies;
	VEC(bool) is_init; /* for each function of the profile: its code is freed after it has run */
	position_list lines; /* with @with_lines: those that have code, in the symbols of @copies */
	const char *missing; /* the debug files not found, to follow "there is"; or NULL */
};

void survey_profile(struct survey *survey, struct profile *profile,
		    const struct survey_request *request);
void survey_free(struct survey *survey);

#endif
