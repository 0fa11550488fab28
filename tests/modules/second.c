// SPDX-License-Identifier: GPL-2.0-only
#include "fixture.h"

/* known.c has a static function of the same name. */
static KNOWN void s_next(void)
{
	barrier();
}

KNOWN void fix_second(void)
{
	int i;

	for (i = 0; i < 5; i++)
		s_next();
	NO_TAIL_CALL();
}
