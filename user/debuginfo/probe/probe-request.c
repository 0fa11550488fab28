// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/probe/probe-request.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

int parse_linespec(const char *text, struct linespec *spec)
{
	const char *colon = strrchr(text, ':');
	const char *name = colon ? intern_len(text, colon - text) : text;
	bool is_file = strpbrk(name, "/.") != NULL;
	u64 line = 0;

	if (!*name || (colon ? !parse_u64(colon + 1, 10, &line) || line - 1 >= INT32_MAX : is_file))
		return fail("--at %s: expected FUNCTION, FUNCTION:LINE or FILE:LINE", text);
	*spec = (struct linespec){ text, is_file ? NULL : name, is_file ? name : NULL, line };
	return 0;
}

/* Returns the FUNC in the linespec @text, or NULL. */
const char *linespec_function(const char *text)
{
	struct linespec spec;

	return parse_linespec(text, &spec) ? NULL : spec.function;
}
