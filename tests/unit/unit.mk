# SPDX-License-Identifier: GPL-2.0-only
# The helpers that several unit tests share, besides support.c.

build/san/libkmag.a: $(patsubst %,build/san/tests/unit/%.o,sketch line-text)
