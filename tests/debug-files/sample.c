// SPDX-License-Identifier: GPL-2.0-only
/* Compiled in many ways, as a stand-in for a module. tests/cli/debug-files.sh knows its lines. */
volatile int sink;

void leaf(void);
void jumper(void);
void entry(void);

__attribute__((noinline)) void leaf(void)
{
	sink = 1;
}

__attribute__((noinline)) void jumper(void)
{
	sink = 2;
	leaf();
}

static inline __attribute__((always_inline)) void inlined(void)
{
	jumper();
}

void entry(void)
{
	inlined();
	sink = 3;
}
