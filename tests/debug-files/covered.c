// SPDX-License-Identifier: GPL-2.0-only
/* A function of each kind that coverage tells apart, for tests/cli/coverage.sh. */

/*
 * The series of patches in that test adds this comment, and so moves every line below.
 */
#define KNOWN __attribute__((noipa))
#define INLINE inline __attribute__((always_inline))

volatile int state;
int spare;

static KNOWN void prepare(void)
{
}

static KNOWN void work(void)
{
}

/* The test adds a second file, with a function of this name. */
static KNOWN void twin(void)
{
}

static KNOWN void report(int what, int why)
{
}

static KNOWN void release(void)
{
}

static KNOWN __attribute__((no_instrument_function)) void bare(void)
{
}

static INLINE void setup(void)
{
	state = 2;
	prepare();
}

static INLINE void teardown(void)
{
	release();
	state = 0;
}

/* These two are inlined, and have code of their own too. */
static INLINE void also_hot(void)
{
	state = 3;
}

static INLINE void only_cold(void)
{
	state = 4;
}

void (*const pointers[])(void) = { also_hot, only_cold };

int drv_open(int flags)
{
	setup();
	also_hot();
	if (flags & 1)
		report(flags, state /* the second argument */);
	state = 2 * flags;
	twin();
	return state;
}

void drv_close(void)
{
	/* only a comment */
	teardown();
	bare(); /* has no hook */
	only_cold();
}

void drv_thread(void)
{
	while (state)
		work();
}

__attribute__((section(".init.text"))) int drv_init(void)
{
	state = 1;
	return 0;
}
