# SPDX-License-Identifier: GPL-2.0-only
# What several unit tests share, beside support.c.

build/san/libkmag.a: $(patsubst %,build/san/tests/unit/%.o,sketch line-text)
