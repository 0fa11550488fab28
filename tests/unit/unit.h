/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_TESTS_UNIT_H
#define KMAG_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* kmag has a fail() of its own. */
#undef fail

#endif
